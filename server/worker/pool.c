#include "server/worker/pool.h"

#include "base/allocate.h"
#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"
#include "server/worker/worker_process.h"

#include <stdlib.h>

enum {
    /* A worker that dies sooner, and without a job, may be unable to start at all. It is replaced when a job
     * needs it or after as long again, or the daemon would do nothing but fork. */
    SHORTEST_HEALTHY_LIFE_MS = 1000,
    /* Most jobs are over sooner than a worker could be replaced, so an unwanted one may run this long in all. */
    GRACE_MS = 10,
    NANOSECONDS_PER_MICROSECOND = 1000,
    MICROSECONDS_PER_MS = 1000,
};

struct WorkerSlot {
    Pool *pool;
    WorkerProcess *worker; /* or NULL */
    uint64_t started_at;
    bool killed; /* on purpose */

    void *job; /* or NULL */
    const char *job_name;
    bool wanted;
    uint64_t job_started_at; /* by uv_hrtime, since the loop's clock is too coarse for most jobs */
    uv_timer_t timer;        /* for the job's deadline, or in an empty slot for the next start */
};

static void on_answered(void *owner, SharedAnswer *answer);
static void on_exited(void *owner, const char *cause);

static const WorkerEvents worker_events = {.answered = on_answered, .exited = on_exited};

static int start_worker(WorkerSlot *slot)
{
    const Config *config = slot->pool->config;
    WorkerSetup setup = {
        .max_job_memory_bytes = config->max_job_memory_bytes,
        .max_message_bytes = config->max_message_bytes,
        .log_format = config->log_format,
        .log_level = config->log_level,
    };
    slot->started_at = uv_now(slot->pool->loop);
    slot->killed = false;
    return worker_process_start(slot->pool->loop, &setup, &worker_events, slot, &slot->worker);
}

static bool restart_worker(WorkerSlot *slot)
{
    int status = start_worker(slot);
    if (status < 0)
        log_event(LOG_ERROR, "worker-not-started", NULL, "cannot start a worker: %s", uv_strerror(status));
    return status == 0;
}

/* Low slots come first, so that a light load stays with workers whose memory is warm. */
WorkerSlot *pool_idle_slot(Pool *pool)
{
    WorkerSlot *empty = NULL;
    for (size_t i = 0; i < pool->size && !pool->stopping; i++) {
        WorkerSlot *slot = &pool->slots[i];
        if (!slot->worker)
            empty = slot;
        else if (!slot->job && worker_process_is_usable(slot->worker))
            return slot;
    }
    return empty && restart_worker(empty) ? empty : NULL;
}

bool pool_has_workers(const Pool *pool)
{
    for (size_t i = 0; i < pool->size && !pool->stopping; i++) {
        if (pool->slots[i].worker)
            return true;
    }
    return false;
}

static uint64_t job_microseconds(const WorkerSlot *slot)
{
    return (uv_hrtime() - slot->job_started_at) / NANOSECONDS_PER_MICROSECOND;
}

static void finish(WorkerSlot *slot, SharedAnswer *answer)
{
    Counters *counters = slot->pool->counters;
    counters->jobs_running--;
    histogram_add(&counters->job_durations, job_microseconds(slot));
    if (answer)
        ++*(shared_answer_is_error(answer) ? &counters->jobs_failed : &counters->jobs_done);
    void *job = slot->job;
    slot->job = NULL;
    uv_timer_stop(&slot->timer);
    slot->pool->events->finished(job, answer);
}

static void on_job_deadline(uv_timer_t *timer)
{
    WorkerSlot *slot = timer->data;
    slot->killed = true;
    slot->pool->counters->workers_killed++;
    worker_process_kill(slot->worker);
    if (!slot->wanted) {
        finish(slot, NULL);
        return;
    }
    size_t limit = slot->pool->config->max_job_ms;
    int pid = worker_process_pid(slot->worker);
    log_event(LOG_WARNING, "job-too-long", LOG_FIELDS(LOG_NUMBER("pid", pid), LOG_TEXT("name", slot->job_name)),
              "worker %d is stopped after %zu ms of optimizing %s", pid, limit, slot->job_name);
    finish(slot, shared_answer_print(answer_limit_passed("the job took too long", "maxJobMs", limit)));
}

void pool_set_wanted(WorkerSlot *slot, bool wanted)
{
    uint64_t allowed = wanted ? slot->pool->config->max_job_ms : GRACE_MS;
    uint64_t used = job_microseconds(slot) / MICROSECONDS_PER_MS;
    slot->wanted = wanted;
    uv_update_time(slot->pool->loop);
    uv_timer_start(&slot->timer, on_job_deadline, used < allowed ? allowed - used : 0, 0);
}

void pool_run(WorkerSlot *slot, void *job, Buffer *spec, const char *name)
{
    slot->pool->counters->jobs_running++;
    slot->job = job;
    slot->job_name = name;
    slot->job_started_at = uv_hrtime();
    pool_set_wanted(slot, true);
    worker_process_send(slot->worker, spec);
}

static void on_answered(void *owner, SharedAnswer *answer)
{
    WorkerSlot *slot = owner;
    if (slot->job) {
        finish(slot, answer);
    } else {
        shared_answer_release(answer);
        worker_process_kill(slot->worker);
    }
}

static void log_death(const WorkerSlot *slot, const char *cause)
{
    int pid = worker_process_pid(slot->worker);
    const char *name = slot->job ? slot->job_name : "";
    log_event(LOG_WARNING, "worker-died",
              LOG_FIELDS(LOG_NUMBER("pid", pid), LOG_TEXT("cause", cause), LOG_TEXT("name", name)),
              "worker %d died (%s) while %s%s", pid, cause, slot->job ? "optimizing " : "idle", name);
}

static void on_pause_over(uv_timer_t *timer)
{
    WorkerSlot *slot = timer->data;
    if (!slot->worker && restart_worker(slot))
        slot->pool->events->workers_changed(slot->pool->owner);
}

static void on_exited(void *owner, const char *cause)
{
    WorkerSlot *slot = owner;
    Pool *pool = slot->pool;
    if (!pool->stopping && !slot->killed) {
        pool->counters->workers_died++;
        log_death(slot, cause);
    }
    bool could_start = slot->job || slot->killed || uv_now(pool->loop) - slot->started_at >= SHORTEST_HEALTHY_LIFE_MS;
    slot->worker = NULL;
    if (slot->job)
        finish(slot, shared_answer_print(answer_error(RPC_WORKER_DIED, "the worker died (%s)", cause)));
    if (could_start && !pool->stopping && !slot->worker)
        restart_worker(slot);
    if (!pool->stopping && !slot->worker)
        uv_timer_start(&slot->timer, on_pause_over, SHORTEST_HEALTHY_LIFE_MS, 0);
    pool->events->workers_changed(pool->owner);
}

bool pool_start(Pool *pool, Problem *problem)
{
    pool->slots = allocate(pool->config->workers * sizeof(WorkerSlot));
    while (pool->size < pool->config->workers) {
        WorkerSlot *slot = &pool->slots[pool->size++];
        slot->pool = pool;
        uv_timer_init(pool->loop, &slot->timer);
        slot->timer.data = slot;
        int status = start_worker(slot);
        if (status < 0)
            return refuse(problem, "cannot start a worker: %s", uv_strerror(status));
    }
    return true;
}

int pool_worker_pid(const Pool *pool, size_t slot)
{
    return pool->slots[slot].worker ? worker_process_pid(pool->slots[slot].worker) : 0;
}

void pool_stop(Pool *pool, bool at_once)
{
    pool->stopping = true;
    for (size_t i = 0; i < pool->size; i++) {
        WorkerSlot *slot = &pool->slots[i];
        if (slot->job || (slot->worker && at_once))
            worker_process_kill(slot->worker);
        else if (slot->worker)
            worker_process_dismiss(slot->worker);
        else
            uv_timer_stop(&slot->timer);
    }
}

void pool_free(Pool *pool)
{
    free(pool->slots);
}
