/* The order in which several threads take a plan's jobs. */
#ifndef CLIENTS_OPTIMIZE_JOB_ORDER_H
#define CLIENTS_OPTIMIZE_JOB_ORDER_H

#include "clients/optimize/plan.h"

typedef struct ScheduledJob {
    size_t job;
    uint64_t bytes; /* of its input if that is large, and otherwise 0 */
} ScheduledJob;

/* One entry for each job. Large inputs go first, so that no thread is left alone with one at the end. The rest keep
 * their order, so that they are reported as the run goes. The caller frees the array. */
ScheduledJob *order_jobs(const RunPlan *plan, size_t thread_count);

#endif
