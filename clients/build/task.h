/* Some variants that one run of the compiler serves, and the work on them that needs no compiler. That runs on a
 * thread: asking the cache, optimizing, and writing outputs. */
#ifndef CLIENTS_BUILD_TASK_H
#define CLIENTS_BUILD_TASK_H

#include "clients/build/cache.h"
#include "clients/build/inputs.h"
#include "clients/build/output_folder.h"
#include "clients/compile/compilation.h"
#include "clients/compile/identity.h"

enum {
    MOST_VARIANTS_IN_TASK = 32, /* they share the reading of one module, and more would leave other cores idle */
};

/* What all tasks share. */
typedef struct Project {
    const Manifest *manifest;
    const Compiler *compiler;
    BuildCache *cache;
    OutputFolder *outputs;
} Project;

typedef enum VariantOrigin {
    ORIGIN_NONE, /* it is still to do */
    ORIGIN_INDEX,
    ORIGIN_CACHE,
    ORIGIN_BUILT,
} VariantOrigin;

typedef struct VariantOutcome {
    VariantOrigin origin;
    VariantRecord record;
    DiagnosticList diagnostics; /* a file in the manifest's folder has a relative path */
    bool is_unwritten;
} VariantOutcome;

typedef enum TaskNeed {
    NEEDS_NOTHING,
    NEEDS_TEXT,
    NEEDS_MODULE,
} TaskNeed;

typedef struct BuildTask {
    const Project *project;
    const Variant *variants;
    size_t count;
    VariantOutcome *outcomes;
    SourceSet *set;                   /* until it has ended */
    const CompilerIdentity *identity; /* NULL for a module */
    Audience audience;
    ShaderKeys keys;
    Digest compile_key;
    bool is_cacheable; /* its keys cover all that the compiler reads */

    bool has_text; /* the scheduler sets these, as task_advance() asks */
    bool has_compiled;
    CompilerResult compiled;

    bool has_text_key;
    Digest text_key;
    StringList unlisted_sources;
    MemoryRegion memory; /* of the records */
} BuildTask;

/* Goes as far as it can. The caller then puts in `compiled` what is needed, and calls again. */
TaskNeed task_advance(BuildTask *task);

void task_free(BuildTask *task);

/* Appends the diagnostics that a record's `warnings` names, if the cache still has them. */
bool fetch_warnings(BuildCache *cache, const char *key, DiagnosticList *list);

#endif
