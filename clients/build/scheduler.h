/* Runs a planner's tasks, each by turns on a thread and in a compiler, and hands them back in the manifest's order. */
#ifndef CLIENTS_BUILD_SCHEDULER_H
#define CLIENTS_BUILD_SCHEDULER_H

#include "clients/build/planner.h"
#include "clients/compile/build_settings.h"
#include "clients/output/progress.h"

typedef struct Schedule {
    Planner *planner;
    const BuildSettings *settings;
    size_t parallelism;
    ProgressBar *progress;

    /* Returns false to stop the build. */
    bool (*task_ended)(void *context, BuildTask *task);
    void *context;

    size_t compilation_count; /* these two are results */
    bool was_interrupted;
} Schedule;

/* Returns whether it got through all tasks. */
bool run_schedule(Schedule *schedule);

#endif
