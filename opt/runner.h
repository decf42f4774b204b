/* Runs a pipeline's passes in turn, counts what they do, and tells the observer. */
#ifndef OPT_RUNNER_H
#define OPT_RUNNER_H

#include "opt/optimize.h"
#include "opt/pipeline.h"

/* What passes make once, for all the jobs of an optimizer. See PassInfo.make_tables. */
typedef struct PassTables {
    Job owner; /* of their memory, which therefore counts against no job's limit */
    const void **by_pass;
} PassTables;

/* All that it changes is in the job's arena, so a copy of it can go with a checkpoint. */
typedef struct Runner {
    Module *module;
    struct DebugInfo *debug;
    const Options *options;
    const Observer *observer;
    struct Remarks *remarks; /* NULL unless they are asked for */
    PassTables *tables;
    VEC(PassStats) stats; /* one for each step that has run */
    LiveInputs live_inputs;
    uint64_t rewrites_left;
    uint32_t instructions; /* counted only for remarks */
    const char *running;   /* the pass to blame for a broken invariant, or NULL */
} Runner;

Runner runner_begin(Module *module, struct DebugInfo *debug, const Options *options, const Observer *observer,
                    PassTables *tables);

/* Goes on from the steps that have run, and stops before step `end`. */
void runner_advance(Runner *runner, Pipeline pipeline, uint32_t end);
void runner_finish(Runner *runner, Pipeline pipeline);

static inline void observer_enter_stage(const Observer *observer, const char *stage)
{
    if (observer->enter_stage)
        observer->enter_stage(observer->context, stage);
}

#endif
