/* --time-report and --print-all. They write to stderr as the job goes, so that a crash loses none of it. */
#ifndef CLIENTS_OUTPUT_TRACER_H
#define CLIENTS_OUTPUT_TRACER_H

#include "opt/optimize.h"

typedef struct Moment {
    double wall_ms;
    double cpu_ms;
    uint64_t peak_kilobytes;
} Moment;

typedef struct Tracer {
    bool reports_time;
    bool prints_all;
    const char *stage; /* NULL between stages */
    Moment stage_began;
} Tracer;

static inline bool tracer_is_on(const Tracer *tracer)
{
    return tracer->reports_time || tracer->prints_all;
}

/* Announces a job, and returns the observer for it. Only one job may run at a time. */
Observer tracer_begin_job(Tracer *tracer, const char *input);

#endif
