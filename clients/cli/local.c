#include "clients/cli/local.h"

#include "protocol/memory.h"
#include "protocol/optimize_answer.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct SharedWork {
    Run *run;
    atomic_size_t next_job;
} SharedWork;

static Answer carry_out(Optimizer *optimizer, Run *run, const Job *job, Span input)
{
    Answer refusal;
    if (!accepts_build_id(job->build_id, &refusal))
        return refusal;
    if (!optimizer)
        return answer_out_of_memory();
    if (watcher_is_on(&run->watcher))
        optimizer_observe(optimizer, watcher_begin_job(&run->watcher, job->input));
    return operation_to_answer(optimizer, run->plan->operation, input, &job->options,
                               run->json ? WITH_CODE_HASH : WITHOUT_CODE_HASH);
}

static void work_until_done(void *shared)
{
    SharedWork *work = shared;
    Run *run = work->run;
    Optimizer *optimizer = optimizer_create(0);
    Buffer input = {0};
    for (size_t job = work->next_job++; job < run->plan->job_count; job = work->next_job++) {
        if (run_read_input(run, job, &input))
            run_finish_job(run, job, carry_out(optimizer, run, &run->plan->jobs[job], buffer_span(&input)));
    }
    buffer_free(&input);
    if (optimizer)
        optimizer_destroy(optimizer);
}

void run_locally(Run *run, size_t thread_count)
{
    size_t job_count = run->plan->job_count;
    if (watcher_is_on(&run->watcher))
        thread_count = 1;
    if (thread_count == 0)
        thread_count = job_count > 1 ? uv_available_parallelism() : 1;
    if (thread_count > job_count)
        thread_count = job_count;

    /* This thread is one of them, so one module starts no thread, and a refused thread only costs time. */
    SharedWork work = {.run = run};
    uv_thread_t *threads = allocate(thread_count * sizeof(uv_thread_t));
    size_t started = 0;
    while (started + 1 < thread_count && uv_thread_create(&threads[started], work_until_done, &work) == 0)
        started++;
    work_until_done(&work);
    for (size_t i = 0; i < started; i++)
        uv_thread_join(&threads[i]);
    free(threads);
}
