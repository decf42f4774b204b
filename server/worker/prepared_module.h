/* Lets a worker read a module once for a run of jobs that differ in spec constants alone. */
#ifndef SERVER_WORKER_PREPARED_MODULE_H
#define SERVER_WORKER_PREPARED_MODULE_H

#include "opt/optimize.h"
#include "server/worker/job_spec.h"

/* The job that began the run. All zeroes is none. */
typedef struct PreparedModule {
    Buffer spec;
    Buffer module; /* decoded */
    bool is_prepared;
} PreparedModule;

/* Begins a run with a job that has just been carried out, or ends the last run if that job fixes no constant. Both
 * buffers may be swapped for others. */
void prepared_module_keep(PreparedModule *prepared, Buffer *spec, Buffer *module);

/* What optimizer_run() would give if memory suffices, or NULL if the job is not part of the run. The optimizer must
 * have had no other job since the run began. */
const Result *prepared_module_run(PreparedModule *prepared, Optimizer *optimizer, const JobSpec *spec);

void prepared_module_free(PreparedModule *prepared);

#endif
