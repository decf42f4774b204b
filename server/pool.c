#include "server/pool.h"

#include "protocol/memory.h"
#include "server/log.h"
#include "server/worker_process.h"

#include <stdlib.h>

enum {
    /* A worker that dies sooner, and without a job, may be unable to start at all. It is replaced only when a job
     * needs it, or the daemon would do nothing but fork. */
    SHORTEST_HEALTHY_LIFE_MS = 1000,
};

struct Slot {
    Pool *pool;
    WorkerProcess *worker; /* or NULL */
    Job *job;              /* or NULL */
    uint64_t started_at;
};

static void on_answered(void *owner, Buffer *printed);
static void on_exited(void *owner, const char *cause);

static const WorkerEvents worker_events = {.answered = on_answered, .exited = on_exited};

static int start_worker(Slot *slot)
{
    slot->started_at = uv_now(slot->pool->loop);
    return worker_process_start(slot->pool->loop, &worker_events, slot, &slot->worker);
}

static bool restart_worker(Slot *slot)
{
    int status = start_worker(slot);
    if (status < 0)
        log_line("cannot start a worker: %s", uv_strerror(status));
    return status == 0;
}

/* Low slots come first, so that a light load stays with workers whose memory is warm. */
static Slot *find_idle_slot(Pool *pool)
{
    Slot *empty = NULL;
    for (Slot *slot = pool->slots; slot < pool->slots + pool->size; slot++) {
        if (!slot->worker)
            empty = slot;
        else if (!slot->job && worker_process_is_usable(slot->worker))
            return slot;
    }
    return empty && restart_worker(empty) ? empty : NULL;
}

static bool has_workers(const Pool *pool)
{
    for (size_t i = 0; i < pool->size; i++) {
        if (pool->slots[i].worker)
            return true;
    }
    return false;
}

static void fail_queued_jobs(Pool *pool, const char *message)
{
    for (Job *job = queue_pop(&pool->queue); job; job = queue_pop(&pool->queue)) {
        pool->failed_jobs++;
        job_answer(job, answer_error(RPC_WORKER_DIED, "%s", message));
    }
}

static void hand_out_jobs(Pool *pool)
{
    while (pool->queue.length > 0 && !pool->stopping) {
        Slot *slot = find_idle_slot(pool);
        if (!slot)
            break;
        slot->job = queue_pop(&pool->queue);
        if (slot->job) {
            pool->running_jobs++;
            worker_process_send(slot->worker, &slot->job->params);
        }
    }
    if (!has_workers(pool))
        fail_queued_jobs(pool, "no worker can be started");
}

static Job *take_job(Slot *slot, bool failed)
{
    Pool *pool = slot->pool;
    Job *job = slot->job;
    slot->job = NULL;
    pool->running_jobs--;
    if (failed)
        pool->failed_jobs++;
    else
        pool->done_jobs++;
    return job;
}

static void on_answered(void *owner, Buffer *printed)
{
    Slot *slot = owner;
    if (!slot->job) {
        worker_process_kill(slot->worker);
        return;
    }
    Job *job = take_job(slot, printed_answer_is_error(buffer_span(printed)));
    hand_out_jobs(slot->pool); /* first, so that the worker is busy again while the reply is written */
    job_answer_printed(job, printed);
}

static void log_death(const Slot *slot, const char *cause)
{
    int pid = worker_process_pid(slot->worker);
    if (slot->job)
        log_line("worker %d died (%s) while optimizing %s", pid, cause, slot->job->name ? slot->job->name : "a module");
    else
        log_line("worker %d died (%s) while idle", pid, cause);
}

static void on_exited(void *owner, const char *cause)
{
    Slot *slot = owner;
    Pool *pool = slot->pool;
    if (!pool->stopping) {
        pool->deaths++;
        log_death(slot, cause);
    }
    bool could_start = slot->job || uv_now(pool->loop) - slot->started_at >= SHORTEST_HEALTHY_LIFE_MS;
    slot->worker = NULL;
    if (slot->job)
        job_answer(take_job(slot, true), answer_error(RPC_WORKER_DIED, "the worker died (%s)", cause));
    if (could_start && !pool->stopping)
        restart_worker(slot);
    hand_out_jobs(pool);
}

void pool_init(Pool *pool, uv_loop_t *loop, size_t size)
{
    *pool = (Pool){.loop = loop, .slots = allocate(size * sizeof(Slot)), .size = size};
    for (size_t i = 0; i < size; i++)
        pool->slots[i].pool = pool;
}

bool pool_start(Pool *pool, Problem *problem)
{
    for (size_t i = 0; i < pool->size; i++) {
        int status = start_worker(&pool->slots[i]);
        if (status < 0)
            return refuse(problem, "cannot start a worker: %s", uv_strerror(status));
    }
    return true;
}

void pool_submit(Pool *pool, Job *job)
{
    queue_push(&pool->queue, job);
    hand_out_jobs(pool);
}

int pool_worker_pid(const Pool *pool, size_t slot)
{
    return pool->slots[slot].worker ? worker_process_pid(pool->slots[slot].worker) : 0;
}

void pool_stop(Pool *pool)
{
    pool->stopping = true;
    fail_queued_jobs(pool, "the daemon has stopped");
    for (Slot *slot = pool->slots; slot < pool->slots + pool->size; slot++) {
        if (slot->job)
            worker_process_kill(slot->worker);
        else if (slot->worker)
            worker_process_dismiss(slot->worker);
    }
}

void pool_kill(Pool *pool)
{
    pool_stop(pool);
    for (Slot *slot = pool->slots; slot < pool->slots + pool->size; slot++) {
        if (slot->worker)
            worker_process_kill(slot->worker);
    }
}

void pool_free(Pool *pool)
{
    free(pool->slots);
}
