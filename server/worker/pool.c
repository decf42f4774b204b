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
    LONGEST_SHORT_JOB_MS = 10,
    NANOSECONDS_PER_MICROSECOND = 1000,
    MICROSECONDS_PER_MS = 1000,
};

struct WorkerSlot {
    Pool *pool;
    WorkerProcess *worker; /* or NULL */
    uint64_t started_at;
    bool killed; /* on purpose */

    bool is_busy;
    bool has_next;
    PoolJob job; /* in these two, the handle is NULL if the job was withdrawn */
    PoolJob next;
    bool last_job_was_short;
    bool wanted;
    uint64_t job_started_at; /* by uv_hrtime, since the loop's clock is too coarse for most jobs */
    uv_timer_t timer;        /* for the job's deadline, or in an empty slot for the next start */
};

static void on_answered(void *owner, SharedAnswer *answer);
static void on_exited(void *owner, const char *cause);

static const WorkerEvents worker_events = {.answered = on_answered, .exited = on_exited};

static WorkerSlot *spare_of(const Pool *pool)
{
    return &pool->slots[pool->size];
}

static int start_worker(WorkerSlot *slot)
{
    const Config *config = slot->pool->config;
    WorkerSetup setup = {
        .max_job_memory_bytes = config->max_job_memory_bytes,
        .max_message_bytes = config->max_message_bytes,
        .log_format = config->log_format,
        .log_level = config->log_level,
        .is_spare = slot == spare_of(slot->pool),
    };
    slot->started_at = uv_now(slot->pool->loop);
    slot->killed = slot->last_job_was_short = false;
    return worker_process_start(slot->pool->loop, &setup, &worker_events, slot, &slot->worker);
}

static bool restart_worker(WorkerSlot *slot)
{
    int status = start_worker(slot);
    if (status < 0)
        log_event(LOG_ERROR, "worker-not-started", NULL, "cannot start a worker: %s", uv_strerror(status));
    return status == 0;
}

static bool is_idle(const WorkerSlot *slot)
{
    return slot->worker && !slot->is_busy && worker_process_is_usable(slot->worker);
}

/* Low slots come first, so that a light load stays with workers whose memory is warm. */
WorkerSlot *pool_idle_slot(Pool *pool, Priority priority)
{
    WorkerSlot *empty = NULL;
    bool has_batch_work = false;
    for (size_t i = 0; i < pool->size && !pool->stopping; i++) {
        WorkerSlot *slot = &pool->slots[i];
        if (is_idle(slot))
            return slot;
        empty = slot->worker ? empty : slot;
        has_batch_work |= slot->is_busy && slot->job.priority == PRIORITY_BATCH;
    }
    WorkerSlot *spare = spare_of(pool);
    if (!empty && priority == PRIORITY_INTERACTIVE && has_batch_work) {
        if (is_idle(spare))
            return spare;
        empty = spare->worker ? NULL : spare;
    }
    return empty && restart_worker(empty) ? empty : NULL;
}

WorkerSlot *pool_slot_to_send_ahead(Pool *pool)
{
    for (WorkerSlot *slot = pool->slots; slot < spare_of(pool); slot++) {
        if (slot->is_busy && !slot->has_next && slot->last_job_was_short && worker_process_is_usable(slot->worker))
            return slot;
    }
    return NULL;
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

static void begin(WorkerSlot *slot, PoolJob job)
{
    slot->pool->counters->jobs_running++;
    slot->is_busy = true;
    slot->job = job;
    slot->job_started_at = uv_hrtime();
    pool_set_wanted(slot, job.handle != NULL);
}

static void finish(WorkerSlot *slot, SharedAnswer *answer)
{
    Pool *pool = slot->pool;
    Counters *counters = pool->counters;
    void *job = slot->job.handle;
    uint64_t microseconds = job_microseconds(slot);
    counters->jobs_running--;
    histogram_add(&counters->job_durations, microseconds);
    if (answer && job)
        ++*(shared_answer_is_error(answer) ? &counters->jobs_failed : &counters->jobs_done);
    slot->last_job_was_short = microseconds / MICROSECONDS_PER_MS < LONGEST_SHORT_JOB_MS;
    slot->is_busy = false;
    uv_timer_stop(&slot->timer);

    bool goes_on = slot->has_next && slot->worker && worker_process_is_usable(slot->worker);
    slot->has_next = false;
    if (goes_on)
        begin(slot, slot->next);
    if (goes_on && slot->job.handle)
        pool->events->started(slot->job.handle);
    if (job) {
        pool->events->finished(job, answer);
    } else {
        shared_answer_release(answer);
        pool->events->workers_changed(pool->owner);
    }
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
    log_event(LOG_WARNING, "job-too-long", LOG_FIELDS(LOG_NUMBER("pid", pid), LOG_TEXT("name", slot->job.name)),
              "worker %d is stopped after %zu ms of optimizing %s", pid, limit, slot->job.name);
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

void pool_run(WorkerSlot *slot, PoolJob job, Buffer *spec)
{
    begin(slot, job);
    worker_process_send(slot->worker, spec);
}

void pool_send_ahead(WorkerSlot *slot, PoolJob job, Span spec)
{
    Buffer copy = {0};
    buffer_append(&copy, spec);
    slot->has_next = true;
    slot->next = job;
    worker_process_send(slot->worker, &copy);
}

void pool_withdraw(WorkerSlot *slot, const void *handle)
{
    if (slot->has_next && slot->next.handle == handle)
        slot->next = (PoolJob){NULL, "a withdrawn job", PRIORITY_BATCH};
}

static void on_answered(void *owner, SharedAnswer *answer)
{
    WorkerSlot *slot = owner;
    if (slot->is_busy) {
        finish(slot, answer);
    } else {
        shared_answer_release(answer);
        worker_process_kill(slot->worker);
    }
}

static void log_death(const WorkerSlot *slot, const char *cause)
{
    int pid = worker_process_pid(slot->worker);
    const char *name = slot->is_busy ? slot->job.name : "";
    log_event(LOG_WARNING, "worker-died",
              LOG_FIELDS(LOG_NUMBER("pid", pid), LOG_TEXT("cause", cause), LOG_TEXT("name", name)),
              "worker %d died (%s) while %s%s", pid, cause, slot->is_busy ? "optimizing " : "idle", name);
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
    bool could_start =
        slot->is_busy || slot->killed || uv_now(pool->loop) - slot->started_at >= SHORTEST_HEALTHY_LIFE_MS;
    slot->worker = NULL;
    if (slot->is_busy)
        finish(slot, shared_answer_print(answer_error(RPC_WORKER_DIED, "the worker died (%s)", cause)));
    bool is_missed = !pool->stopping && slot != spare_of(pool);
    if (could_start && is_missed && !slot->worker)
        restart_worker(slot);
    if (is_missed && !slot->worker)
        uv_timer_start(&slot->timer, on_pause_over, SHORTEST_HEALTHY_LIFE_MS, 0);
    pool->events->workers_changed(pool->owner);
}

bool pool_start(Pool *pool, Problem *problem)
{
    pool->size = pool->config->workers;
    pool->slots = allocate((pool->size + 1) * sizeof(WorkerSlot));
    for (WorkerSlot *slot = pool->slots; slot <= spare_of(pool); slot++) {
        slot->pool = pool;
        uv_timer_init(pool->loop, &slot->timer);
        slot->timer.data = slot;
    }
    for (WorkerSlot *slot = pool->slots; slot < spare_of(pool); slot++) {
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
    for (size_t i = 0; pool->slots && i <= pool->size; i++) {
        WorkerSlot *slot = &pool->slots[i];
        if (slot->is_busy || (slot->worker && at_once))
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
