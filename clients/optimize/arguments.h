/* The command line of optimizing, `spvopt validate` and `spvopt lint`. */
#ifndef CLIENTS_OPTIMIZE_ARGUMENTS_H
#define CLIENTS_OPTIMIZE_ARGUMENTS_H

#include "clients/compile/compiler.h"
#include "clients/flags/remote_settings.h"
#include "clients/output/diagnostic_log.h"

typedef struct Arguments {
    Operation operation;
    Options options;
    Compiler compiler; /* for inputs that are sources */
    const char **inputs;
    size_t input_count;
    const char *output;    /* or NULL */
    const char *jobs_file; /* or NULL */
    const char *symbols;   /* the folder for debug twins, or NULL to put each beside its module */
    RemoteSettings remote;
    Endpoint endpoint;  /* its text is NULL to work in this process */
    size_t parallelism; /* 0 if not given */
    LogSettings log;
    bool json;
    bool time_report;
    bool print_all;
} Arguments;

extern const Flag optimize_flags[];
extern const Flag validate_flags[];
extern const Flag lint_flags[];

bool arguments_check(CommandLine *line, Problem *problem);
void arguments_free(void *arguments);

#endif
