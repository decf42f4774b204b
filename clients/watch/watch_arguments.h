/* The command line of `spvopt watch`. */
#ifndef CLIENTS_WATCH_WATCH_ARGUMENTS_H
#define CLIENTS_WATCH_WATCH_ARGUMENTS_H

#include "clients/compile/settings.h"

typedef struct WatchArguments {
    BuildSettings build;
    const char *folder; /* these two as they were typed */
    const char *output; /* or NULL */
    char *root;         /* and these two canonical */
    char *output_root;
    size_t parallelism;
    bool json;
} WatchArguments;

/* Call watch_arguments_free whether or not this succeeds. */
bool watch_arguments_read(WatchArguments *arguments, char **argv, Problem *problem);
void watch_arguments_free(WatchArguments *arguments);

void print_watch_help(void);

#endif
