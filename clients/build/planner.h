/* Cuts a manifest into tasks, one at a time, and settles at once what the previous index shows to be up to date. */
#ifndef CLIENTS_BUILD_PLANNER_H
#define CLIENTS_BUILD_PLANNER_H

#include "clients/build/dependencies.h"
#include "clients/build/task.h"

enum {
    LANGUAGE_COUNT = 3,
    REMEMBERED_WARNINGS = 64,
};

typedef struct KnownCompiler {
    const char *language; /* NULL until one is needed */
    bool is_identified;
    CompilerIdentity identity;
} KnownCompiler;

typedef struct KnownWarnings {
    const char *key;
    DiagnosticList diagnostics;
} KnownWarnings;

/* Set the first three, and zero the rest. */
typedef struct Planner {
    const Project *project;
    const char *cache_folder; /* or NULL */
    Dependencies *dependencies;

    size_t next_variant;
    size_t task_count;            /* of all shards */
    const ManifestShader *shader; /* which the next three are of */
    SourceSet *set;
    ShaderKeys keys;
    const KnownCompiler *compiler; /* NULL for a module */
    KnownCompiler compilers[LANGUAGE_COUNT];
    KnownWarnings warnings[REMEMBERED_WARNINGS];
} Planner;

/* How many variants fall to this shard. */
size_t planned_variant_count(const Manifest *manifest, Shard shard);

/* Returns false after the last. */
bool planner_next(Planner *planner, BuildTask *task);

void planner_free(Planner *planner);

#endif
