/* What becomes of a finished build: its files, and its lines for the user. */
#ifndef CLIENTS_WATCH_DELIVERY_H
#define CLIENTS_WATCH_DELIVERY_H

#include "clients/reload/sweep.h"

typedef struct WatchArguments {
    BuildSettings build;
    const char *manifest; /* these three as they were typed. This is NULL for a tree */
    const char *folder;   /* the tree, or the manifest's */
    const char *output;   /* or NULL */
    char *root;           /* the folder, absolute */
    size_t parallelism;
    bool json;
} WatchArguments;

/* Of a shader with many variants, only one that `is_named` by an engine gets a line of its own, and each fault is
 * printed once. Returns false if stdout can no longer be written. */
bool deliver(const WatchArguments *arguments, Sweep *sweep, const Variant *variant, const BuildResult *built,
             bool is_named);

/* For a shader with many variants: which of them have each fault, and how many were built. */
void print_sweep_summary(const ManifestShader *shader, const Sweep *sweep, double seconds);

#endif
