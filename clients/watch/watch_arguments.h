/* The command line of `spvopt watch`. */
#ifndef CLIENTS_WATCH_WATCH_ARGUMENTS_H
#define CLIENTS_WATCH_WATCH_ARGUMENTS_H

#include "base/flags/command_line.h"
#include "clients/compile/build_settings.h"

typedef struct WatchArguments {
    BuildSettings build;
    const char *folder; /* these two as they were typed */
    const char *output; /* or NULL */
    char *root;         /* the folder, absolute */
    size_t parallelism;
    bool json;
} WatchArguments;

extern const Flag watch_flags[];

bool watch_arguments_check(CommandLine *line, Problem *problem);
void watch_arguments_free(void *arguments);

#endif
