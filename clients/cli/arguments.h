/* spvopt's command line. */
#ifndef CLIENTS_CLI_ARGUMENTS_H
#define CLIENTS_CLI_ARGUMENTS_H

#include "opt/options.h"
#include "protocol/address.h"

typedef enum Action {
    ACTION_OPTIMIZE,
    ACTION_LIST_PASSES,
    ACTION_SHOW_HELP,
    ACTION_SHOW_VERSION,
} Action;

typedef struct Arguments {
    Action action;
    Options options;
    char *pipeline; /* what options.pipeline points to */
    const char **inputs;
    size_t input_count;
    const char *output;    /* or NULL */
    const char *jobs_file; /* or NULL */
    const char *server;    /* the text of `address`, or NULL to work in this process */
    Address address;
    size_t parallelism; /* 0 if not given */
    bool json;
} Arguments;

/* Call arguments_free whether or not this succeeds. */
bool arguments_read(Arguments *arguments, int argc, char **argv, Problem *problem);
void arguments_free(Arguments *arguments);

#endif
