/* --time-report and --print-all. They write to stderr as the job goes, so that a crash loses none of it. */
#ifndef CLIENTS_CLI_WATCHER_H
#define CLIENTS_CLI_WATCHER_H

#include "opt/optimize.h"

typedef struct Moment {
    double wall_ms;
    double cpu_ms;
    uint64_t peak_kilobytes;
} Moment;

typedef struct Watcher {
    bool reports_time;
    bool prints_all;
    const char *stage; /* NULL between stages */
    Moment stage_began;
} Watcher;

static inline bool watcher_is_on(const Watcher *watcher)
{
    return watcher->reports_time || watcher->prints_all;
}

/* Announces a job, and returns the observer for it. Only one job may run at a time. */
Observer watcher_begin_job(Watcher *watcher, const char *input);

#endif
