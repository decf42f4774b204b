#include "clients/optimize/run.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "protocol/answer/operations.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    PARTS_OF_A_SHARE = 64, /* an input is large if it is more than one such part of a thread's share */
};

typedef struct ScheduledJob {
    size_t job;
    uint64_t bytes; /* of its input if that is large, and otherwise 0 */
} ScheduledJob;

static int compare_jobs(const void *left, const void *right)
{
    const ScheduledJob *a = left;
    const ScheduledJob *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->job > b->job) - (a->job < b->job);
}

/* One entry for each job. Large inputs go first, so that no thread is left alone with one at the end. The rest keep
 * their order, so that they are reported as the run goes. The caller frees the array. */
static ScheduledJob *order_jobs(const RunPlan *plan, size_t thread_count)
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

typedef struct SharedWork {
    Run *run;
    ScheduledJob *schedule;
    atomic_size_t next_position;
} SharedWork;

typedef struct ThreadState {
    Optimizer *optimizer;
    Buffer input;
    const PlannedJob *prepared; /* the job whose module the optimizer has prepared, or NULL */
    Buffer prepared_input;
} ThreadState;

static bool are_variants(const PlannedJob *a, const PlannedJob *b)
{
    return a && b && strcmp(a->input, b->input) == 0 && options_match_but_for_constants(&a->options, &b->options);
}

/* Gives what optimizer_run() would, but reads a module only once for jobs that differ in spec constants alone. */
static const Result *optimize(ThreadState *state, const PlannedJob *job, const PlannedJob *next)
{
    Span input = buffer_span(&state->input);
    if (are_variants(state->prepared, job) && spans_equal(buffer_span(&state->prepared_input), input))
        return optimizer_run_variant(state->optimizer, job->options.spec_constants);
    state->prepared = NULL;
    if (!are_variants(job, next))
        return optimizer_run(state->optimizer, input, &job->options);

    Buffer spare = state->prepared_input;
    state->prepared = job;
    state->prepared_input = state->input;
    state->input = spare;
    optimizer_prepare(state->optimizer, input, &job->options);
    return optimizer_run_variant(state->optimizer, job->options.spec_constants);
}

static Answer carry_out(ThreadState *state, Run *run, const PlannedJob *job, const PlannedJob *next)
{
    Answer refusal;
    if (!accepts_build_id(job->terms.build_id, &refusal))
        return refusal;
    if (!state->optimizer)
        return answer_out_of_memory();
    Extras extras = WITH_BORROWED_MODULES | (run->json ? WITH_HASHES : WITHOUT_EXTRAS);
    bool is_traced = tracer_is_on(&run->tracer); /* and then shows all its stages, sharing none with other jobs */
    if (is_traced)
        optimizer_observe(state->optimizer, tracer_begin_job(&run->tracer, job->input));
    if (is_traced || run->plan->operation != OPERATION_OPTIMIZE)
        return operation_to_answer(state->optimizer, run->plan->operation, buffer_span(&state->input), &job->options,
                                   extras);

    return result_to_answer(state->optimizer, optimize(state, job, next), &job->options, extras);
}

static void work_until_done(void *shared)
{
    SharedWork *work = shared;
    Run *run = work->run;
    const RunPlan *plan = run->plan;
    ThreadState state = {.optimizer = optimizer_create(0)};
    for (size_t position = work->next_position++; position < plan->job_count; position = work->next_position++) {
        size_t job = work->schedule[position].job;
        const PlannedJob *next = position + 1 < plan->job_count ? &plan->jobs[work->schedule[position + 1].job] : NULL;
        if (run_read_input(run, job, &state.input))
            run_finish_job(run, job, carry_out(&state, run, &plan->jobs[job], next));
    }
    optimizer_destroy(state.optimizer);
    buffer_free(&state.prepared_input);
    buffer_free(&state.input);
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
    SharedWork work = {.run = run, .schedule = order_jobs(run->plan, thread_count)};
    uv_thread_t *threads = allocate(thread_count * sizeof(uv_thread_t));
    size_t started = 0;
    while (started + 1 < thread_count && uv_thread_create(&threads[started], work_until_done, &work) == 0)
        started++;
    work_until_done(&work);
    for (size_t i = 0; i < started; i++)
        uv_thread_join(&threads[i]);
    free(threads);
    free(work.schedule);
}
