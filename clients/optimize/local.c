#include "clients/optimize/local.h"

#include "base/allocate.h"
#include "clients/optimize/job_order.h"
#include "clients/optimize/variants.h"
#include "protocol/diagnostics.h"
#include "protocol/optimize_answer.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct SharedWork {
    Run *run;
    Turn *turns;
    atomic_size_t next_turn;
} SharedWork;

/* One thread's. */
typedef struct Workspace {
    Optimizer *optimizer;
    Variants variants;
    Buffer input;
} Workspace;

/* Without --json nobody reads the statistics. */
static Answer module_to_answer(const Result *result)
{
    Answer answer = answer_result(cJSON_CreateObject());
    answer.module = (Span){(const char *)result->module.data, result->module.size};
    if (result->diagnostic_count > 0)
        json_add_diagnostics(answer.body, result);
    return answer;
}

static Answer carry_out(Workspace *space, Run *run, const Job *job, const Job *next)
{
    Answer refusal;
    if (!accepts_build_id(job->build_id, &refusal))
        return refusal;
    if (!space->optimizer)
        return answer_out_of_memory();
    CodeHash code_hash = run->json ? WITH_CODE_HASH : WITHOUT_CODE_HASH;
    bool is_traced = tracer_is_on(&run->tracer); /* and then shows all its stages, sharing none with other jobs */
    if (is_traced)
        optimizer_observe(space->optimizer, tracer_begin_job(&run->tracer, job->input));
    if (is_traced || run->plan->operation != OPERATION_OPTIMIZE)
        return operation_to_answer(space->optimizer, run->plan->operation, buffer_span(&space->input), &job->options,
                                   code_hash);

    const Result *result = variants_run(&space->variants, space->optimizer, job, next, &space->input);
    if (result->outcome == OUTCOME_DONE && !run->json && job->options.debug_info != DEBUG_INFO_SPLIT)
        return module_to_answer(result);
    return optimized_to_answer(space->optimizer, result, &job->options, code_hash);
}

static void work_until_done(void *shared)
{
    SharedWork *work = shared;
    Run *run = work->run;
    const Plan *plan = run->plan;
    Workspace space = {.optimizer = optimizer_create(0)};
    for (size_t turn = work->next_turn++; turn < plan->job_count; turn = work->next_turn++) {
        size_t job = work->turns[turn].job;
        const Job *next = turn + 1 < plan->job_count ? &plan->jobs[work->turns[turn + 1].job] : NULL;
        if (run_read_input(run, job, &space.input))
            run_finish_job(run, job, carry_out(&space, run, &plan->jobs[job], next));
    }
    optimizer_destroy(space.optimizer);
    variants_free(&space.variants);
    buffer_free(&space.input);
}

void run_locally(Run *run, size_t thread_count)
{
    size_t job_count = run->plan->job_count;
    if (tracer_is_on(&run->tracer))
        thread_count = 1;
    if (thread_count == 0)
        thread_count = job_count > 1 ? uv_available_parallelism() : 1;
    if (thread_count > job_count)
        thread_count = job_count;

    /* This thread is one of them, so one module starts no thread, and a refused thread only costs time. */
    SharedWork work = {.run = run, .turns = order_jobs(run->plan, thread_count)};
    uv_thread_t *threads = allocate(thread_count * sizeof(uv_thread_t));
    size_t started = 0;
    while (started + 1 < thread_count && uv_thread_create(&threads[started], work_until_done, &work) == 0)
        started++;
    work_until_done(&work);
    for (size_t i = 0; i < started; i++)
        uv_thread_join(&threads[i]);
    free(threads);
    free(work.turns);
}
