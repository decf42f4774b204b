#include "clients/optimize/job_order.h"

#include "base/allocate.h"
#include "base/io/files.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARTS_OF_A_SHARE = 64, /* an input is large if it is more than one such part of a thread's share */
};

static int compare_turns(const void *left, const void *right)
{
    const Turn *a = left;
    const Turn *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

Turn *order_jobs(const Plan *plan, size_t thread_count)
{
    Turn *turns = allocate(plan->job_count * sizeof *turns);
    for (size_t i = 0; i < plan->job_count; i++)
        turns[i].job = i;
    if (thread_count < 2 || thread_count >= plan->job_count)
        return turns;

    uint64_t total = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        bool is_repeated = i > 0 && strcmp(plan->jobs[i].input, plan->jobs[i - 1].input) == 0;
        turns[i].bytes = is_repeated ? turns[i - 1].bytes : file_size(plan->jobs[i].input);
        total += turns[i].bytes;
    }
    for (size_t i = 0; i < plan->job_count; i++) {
        if (turns[i].bytes <= total / thread_count / PARTS_OF_A_SHARE)
            turns[i].bytes = 0;
    }
    qsort(turns, plan->job_count, sizeof *turns, compare_turns);
    return turns;
}
