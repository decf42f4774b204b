/* Runs a pipeline's passes in turn, counts what they do, and tells the observer. */
#ifndef OPT_RUNNER_H
#define OPT_RUNNER_H

#include "opt/optimize.h"
#include "opt/pipeline.h"

/* All that it points to is in the job's arena, so a copy of it can go with a checkpoint. */
typedef struct Runner {
    Module *module;
    struct DebugInfo *debug;
    const Options *options;
    const Observer *observer;
    struct Remarks *remarks; /* NULL unless they are asked for */
    const void **tables;     /* by pass; see PassInfo.make_tables */
    VEC(PassStats) stats;    /* one for each step that has run */
    LiveInputs live_inputs;
    uint64_t rewrites_left;
    uint32_t instructions; /* counted only for remarks */
    const char *running;   /* the pass to blame for a broken invariant, or NULL */
} Runner;

Runner runner_begin(Module *module, struct DebugInfo *debug, const Options *options, const Observer *observer);

/* Makes now the tables that later steps would make for themselves, so that a checkpoint has them. */
void runner_make_tables(Runner *runner, Pipeline pipeline);

/* Goes on from the steps that have run, and stops before step `end`. */
void runner_advance(Runner *runner, Pipeline pipeline, uint32_t end);
void runner_finish(Runner *runner, Pipeline pipeline);

static inline void observer_enter_stage(const Observer *observer, const char *stage)
{
    if (observer->enter_stage)
        observer->enter_stage(observer->context, stage);
}

#endif
