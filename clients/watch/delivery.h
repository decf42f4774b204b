/* What becomes of a finished build: its files, and its lines for the user. */
#ifndef CLIENTS_WATCH_DELIVERY_H
#define CLIENTS_WATCH_DELIVERY_H

#include "clients/compile/builder.h"

typedef struct WatchArguments {
    BuildSettings build;
    const char *folder; /* these two as they were typed */
    const char *output; /* or NULL */
    char *root;         /* the folder, absolute */
    size_t parallelism;
    bool json;
} WatchArguments;

/* `name` is the shader's path in the watched folder. Returns false if stdout can no longer be written. */
bool deliver(const WatchArguments *arguments, const char *name, const Sources *sources, const BuildResult *built);

#endif
