#include "clients/optimize/job_order.h"

#include "base/allocate.h"
#include "base/io/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARTS_OF_A_SHARE = 64, /* an input is large if it is more than one such part of a thread's share */
};

static int compare_jobs(const void *left, const void *right)
{
    const ScheduledJob *a = left;
    const ScheduledJob *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

ScheduledJob *order_jobs(const RunPlan *plan, size_t thread_count)
{
    ScheduledJob *schedule = allocate(plan->job_count * sizeof *schedule);
    for (size_t i = 0; i < plan->job_count; i++)
        schedule[i].job = i;
    if (thread_count < 2 || thread_count >= plan->job_count)
        return schedule;

    uint64_t total = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        bool is_repeated = i > 0 && strcmp(plan->jobs[i].input, plan->jobs[i - 1].input) == 0;
        schedule[i].bytes = is_repeated ? schedule[i - 1].bytes : file_size(plan->jobs[i].input);
        total += schedule[i].bytes;
    }
    for (size_t i = 0; i < plan->job_count; i++) {
        if (schedule[i].bytes <= total / thread_count / PARTS_OF_A_SHARE)
            schedule[i].bytes = 0;
    }
    qsort(schedule, plan->job_count, sizeof *schedule, compare_jobs);
    return schedule;
}
