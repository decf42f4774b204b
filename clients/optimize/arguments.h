/* spvopt's command line. */
#ifndef CLIENTS_OPTIMIZE_ARGUMENTS_H
#define CLIENTS_OPTIMIZE_ARGUMENTS_H

#include "clients/flags/remote_settings.h"
#include "clients/output/diagnostic_log.h"
#include "protocol/optimize_params.h"

typedef enum Action {
    ACTION_RUN,
    ACTION_LIST_PASSES,
    ACTION_LIST_WARNINGS,
    ACTION_LIST_SPIRV_OPT_FLAGS,
    ACTION_SHOW_HELP,
    ACTION_SHOW_VERSION,
} Action;

typedef struct Arguments {
    Action action;
    Operation operation;
    Options options;
    StringList strings; /* what the rest points to, other than argv */
    const char **inputs;
    size_t input_count;
    const char *output;    /* or NULL */
    const char *jobs_file; /* or NULL */
    const char *symbols;   /* the folder for debug twins, or NULL to put each beside its module */
    RemoteSettings remote;
    Endpoint endpoint;  /* its text is NULL to work in this process */
    size_t parallelism; /* 0 if not given */
    LogSettings log;
    DebugInfoMode chosen_debug_info; /* by the last --debug-info, if `chose_debug_info` */
    bool chose_debug_info;
    bool has_strip_debug;
    bool json;
    bool time_report;
    bool print_all;
} Arguments;

/* Call arguments_free whether or not this succeeds. */
bool arguments_read(Arguments *arguments, int argc, char **argv, Problem *problem);
void arguments_free(Arguments *arguments);

#endif
