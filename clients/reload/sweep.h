/* Builds some variants of one source, the most urgent first. Its owner says when to start the next. */
#ifndef CLIENTS_RELOAD_SWEEP_H
#define CLIENTS_RELOAD_SWEEP_H

#include "clients/manifest/faults.h"
#include "clients/reload/subscriptions.h"

typedef struct QueuedVariant {
    const Variant *variant;
    Urgency urgency;
} QueuedVariant;

/* Set the first five, and zero the rest. The variants and the sources must last until it has ended or is reset. */
typedef struct Sweep {
    Builder *builder;
    const Sources *sources;
    void *context;

    /* It may reset the sweep. */
    void (*built)(void *context, const Variant *variant, const BuildResult *result);

    /* If this is set, it may change the options, and nothing is published. */
    void (*analyze_with)(void *context, const Variant *variant, Options *options);

    QueuedVariant *queue;
    size_t count;
    size_t started_count;
    size_t failed_count;
    uint64_t ranked_generation;
    LinkedList running;
    Faults faults; /* for the owner to fill */

    const Variant *compiled_variant; /* the last to be compiled, for those that differ from it only in spec constants */
    CompilerResult compiled;
} Sweep;

void sweep_add(Sweep *sweep, const Variant *variants, size_t count);

static inline bool sweep_has_next(const Sweep *sweep)
{
    return sweep->started_count < sweep->count;
}

static inline bool sweep_has_ended(const Sweep *sweep)
{
    return !sweep_has_next(sweep) && sweep->running.length == 0;
}

/* Puts the most urgent next, and says how urgent it is. Both need a next. */
Urgency sweep_rank(Sweep *sweep, const Subscriptions *subscriptions);
void sweep_start_next(Sweep *sweep);

/* Cancels its builds, and empties it. */
void sweep_reset(Sweep *sweep);

/* A shader that no manifest lists, and its one variant. It may not be moved. */
typedef struct LoneShader {
    ManifestShader shader;
    Variant variant;
} LoneShader;

/* It borrows the strings, and has no path. */
void lone_shader_init(LoneShader *lone, const char *name, const Options *options);

#endif
