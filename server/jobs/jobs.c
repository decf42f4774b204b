#include "server/jobs/jobs.h"

#include "base/allocate.h"

#include <stdlib.h>

enum {
    LARGEST_HASHED_ON_LOOP = 256 << 10, /* a fraction of a millisecond */
    LARGEST_BACKLOG_BYTES = 1 << 30,
    SHORTEST_RETRY_MS = 20,
    LONGEST_RETRY_MS = 5000,
};

/* A worker that waits for the daemon between short jobs idles for much of its time, so in a long queue it gets its next
 * job ahead. That job still counts as queued: it can be cancelled, and goes elsewhere if its worker is slow or dies. */
enum {
    SHORTEST_LONG_QUEUE = 16,
    LARGEST_SENT_AHEAD = 128 << 10,
    LONGEST_WAIT_AHEAD_MS = 250,
};

/* A job that nobody waits for any more is freed at once if it is queued, and otherwise when its stage ends. */
typedef enum Stage {
    STAGE_HASHING,
    STAGE_FETCHING,
    STAGE_QUEUED,
    STAGE_RUNNING,
} Stage;

struct SharedJob {
    Jobs *jobs;
    Stage stage;
    LinkedList waiters;
    char *name;
    Buffer spec;      /* until a worker takes it */
    Backlog *backlog; /* that counts it until then; or NULL */
    IndexEntry entry; /* in `in_flight`, if its result can be shared */
    uv_work_t hashing;
    WorkerSlot *slot; /* that runs it, or that it was sent ahead to */
    ListNode in_sent_ahead;
    uint64_t sent_ahead_at;
};

static Counters *counters_of(const Jobs *jobs)
{
    return jobs->pool.counters;
}

static bool enter_backlog(SharedJob *job, Backlog *backlog)
{
    bool is_full = backlog->jobs >= job->jobs->pool.config->max_queued_jobs ||
                   backlog->bytes + job->spec.capacity > LARGEST_BACKLOG_BYTES;
    if (is_full && backlog->jobs > 0)
        return false;
    job->backlog = backlog;
    backlog->jobs++;
    backlog->bytes += job->spec.capacity;
    counters_of(job->jobs)->jobs_queued++;
    return true;
}

static void leave_backlog(SharedJob *job)
{
    if (!job->backlog)
        return;
    job->backlog->jobs--;
    job->backlog->bytes -= job->spec.capacity;
    job->backlog = NULL;
    counters_of(job->jobs)->jobs_queued--;
}

static void withdraw(SharedJob *job)
{
    if (job->in_sent_ahead.list)
        pool_withdraw(job->slot, job);
    linked_list_remove(&job->in_sent_ahead);
}

static void free_job(SharedJob *job)
{
    withdraw(job);
    leave_backlog(job);
    index_remove(&job->jobs->in_flight, &job->entry);
    buffer_free(&job->spec);
    free(job->name);
    free(job);
}

static void detach(Waiter *waiter)
{
    queue_leave(&waiter->in_queue);
    linked_list_remove(&waiter->in_job);
    waiter->job = NULL;
}

static void attach(SharedJob *job, Waiter *waiter)
{
    waiter->job = job;
    linked_list_append(&job->waiters, &waiter->in_job, waiter);
    if (job->stage == STAGE_QUEUED)
        queue_push(&job->jobs->queue, waiter->priority, waiter->client_queue, &waiter->in_queue, waiter);
    else if (job->stage == STAGE_RUNNING)
        pool_set_wanted(job->slot, true);
}

/* Frees the job. The last waiter gets the caller's reference, so an answer that only it needs is not copied. */
static void serve(SharedJob *job, SharedAnswer *answer, bool cached)
{
    if (job->waiters.length == 0)
        shared_answer_release(answer);
    for_each_listed(Waiter, waiter, &job->waiters, in_job) {
        detach(waiter);
        waiter->served(waiter, job->waiters.length > 0 ? shared_answer_retain(answer) : answer, cached);
        cached = true;
    }
    free_job(job);
}

static void leave_queue(SharedJob *job)
{
    Queue *queue = &job->jobs->queue;
    const Waiter *next = queue_peek(queue);
    if (next && next->job == job)
        queue_pop(queue);
    for_each_listed(Waiter, waiter, &job->waiters, in_job)
        queue_leave(&waiter->in_queue);
    withdraw(job);
}

static void mark_running(SharedJob *job)
{
    leave_queue(job);
    leave_backlog(job);
    job->stage = STAGE_RUNNING;
}

static PoolJob describe(SharedJob *job, Priority priority)
{
    return (PoolJob){job, job->name ? job->name : "a module", priority};
}

static void run(SharedJob *job, WorkerSlot *slot, Priority priority)
{
    mark_running(job);
    job->slot = slot;
    pool_run(slot, describe(job, priority), &job->spec);
}

static bool send_ahead(Jobs *jobs, SharedJob *job)
{
    bool is_worthwhile = job->spec.size <= LARGEST_SENT_AHEAD &&
                         jobs->backlogs[PRIORITY_BATCH].jobs >= SHORTEST_LONG_QUEUE + jobs->sent_ahead.length;
    WorkerSlot *slot = is_worthwhile ? pool_slot_to_send_ahead(&jobs->pool) : NULL;
    if (!slot)
        return false;
    leave_queue(job);
    job->slot = slot;
    job->sent_ahead_at = uv_now(jobs->pool.loop);
    linked_list_append(&jobs->sent_ahead, &job->in_sent_ahead, job);
    pool_send_ahead(slot, describe(job, PRIORITY_BATCH), buffer_span(&job->spec));
    return true;
}

static void on_started(void *owner)
{
    SharedJob *job = owner;
    mark_running(job);
    buffer_free(&job->spec);
}

/* The job that the next free worker should have, or NULL. */
static SharedJob *next_job(const Jobs *jobs, Priority *priority)
{
    const Waiter *waiter = queue_peek(&jobs->queue);
    SharedJob *ahead = linked_list_first(&jobs->sent_ahead);
    *priority = waiter ? waiter->priority : PRIORITY_BATCH;
    bool is_overdue = ahead && uv_now(jobs->pool.loop) - ahead->sent_ahead_at > LONGEST_WAIT_AHEAD_MS;
    return !waiter || (is_overdue && *priority == PRIORITY_BATCH) ? ahead : waiter->job;
}

static void hand_out(void *owner)
{
    Jobs *jobs = owner;
    Priority priority;
    for (SharedJob *job; (job = next_job(jobs, &priority));) {
        WorkerSlot *slot = pool_idle_slot(&jobs->pool, priority);
        if (slot) {
            run(job, slot, priority);
        } else if (!pool_has_workers(&jobs->pool)) {
            const char *cause = jobs->pool.stopping ? "the daemon has stopped" : "no worker can be started";
            counters_of(jobs)->jobs_failed++;
            serve(job, shared_answer_print(answer_error(RPC_WORKER_DIED, "%s", cause)), false);
        } else if (priority != PRIORITY_BATCH || job->in_sent_ahead.list || !send_ahead(jobs, job)) {
            return;
        }
    }
}

static void on_finished(void *owner, SharedAnswer *answer)
{
    SharedJob *job = owner;
    Jobs *jobs = job->jobs;
    hand_out(jobs); /* first, so that the worker is busy again while the reply is written */
    if (answer && job->entry.node.list && !shared_answer_is_error(answer)) {
        cache_add(&jobs->cache, &job->entry.key, answer);
        if (jobs->redis)
            redis_store(jobs->redis, &job->entry.key, answer);
    }
    serve(job, answer, false);
}

static void enqueue(SharedJob *job)
{
    Jobs *jobs = job->jobs;
    job->stage = STAGE_QUEUED;
    for_each_listed(Waiter, waiter, &job->waiters, in_job)
        queue_push(&jobs->queue, waiter->priority, waiter->client_queue, &waiter->in_queue, waiter);
    if (job->waiters.length == 0)
        free_job(job);
    hand_out(jobs);
}

static void on_fetched(void *owner, SharedAnswer *answer)
{
    SharedJob *job = owner;
    if (!answer) {
        enqueue(job);
        return;
    }
    cache_add(&job->jobs->cache, &job->entry.key, answer);
    serve(job, answer, true);
}

/* For a job that has just got its key, and so has one waiter. If the work need not be done again, frees the job. */
static bool reuse(SharedJob *job)
{
    Jobs *jobs = job->jobs;
    SharedAnswer *answer = cache_find(&jobs->cache, &job->entry.key);
    if (answer) {
        counters_of(jobs)->cache_hits++;
        serve(job, answer, true);
        return true;
    }
    SharedJob *twin = index_find(&jobs->in_flight, &job->entry.key);
    if (twin) {
        counters_of(jobs)->cache_joins++;
        attach(twin, linked_list_first(&job->waiters));
        free_job(job);
        hand_out(jobs); /* the twin may have become interactive */
    }
    return twin != NULL;
}

static void fetch(SharedJob *job)
{
    Jobs *jobs = job->jobs;
    counters_of(jobs)->cache_misses++;
    index_add(&jobs->in_flight, &job->entry, job);
    job->stage = STAGE_FETCHING;
    bool is_urgent = job->backlog == &jobs->backlogs[PRIORITY_INTERACTIVE];
    if (!jobs->redis || !redis_fetch(jobs->redis, &job->entry.key, is_urgent, job))
        enqueue(job);
}

static void hash(uv_work_t *work)
{
    SharedJob *job = work->data;
    job->entry.key = digest_of(buffer_span(&job->spec));
}

static void on_hashed(uv_work_t *work, int status)
{
    (void)status;
    SharedJob *job = work->data;
    if (job->waiters.length == 0)
        free_job(job);
    else if (!reuse(job))
        fetch(job);
}

bool jobs_submit(Jobs *jobs, JobKind kind, Buffer spec, Waiter *waiter)
{
    SharedJob *job = allocate(sizeof *job);
    *job = (SharedJob){.jobs = jobs, .name = waiter->name ? copy_string(waiter->name) : NULL, .hashing.data = job};
    attach(job, waiter);
    job->spec = spec;
    if (job->spec.failed) {
        serve(job, shared_answer_print(answer_out_of_memory()), false);
        return true;
    }

    bool is_shared = kind == JOB_OPTIMIZE;
    bool is_small = job->spec.size <= LARGEST_HASHED_ON_LOOP;
    if (is_shared && is_small) {
        hash(&job->hashing);
        if (reuse(job))
            return true;
    }
    if (!enter_backlog(job, &jobs->backlogs[waiter->priority])) {
        detach(waiter);
        free_job(job);
        return false;
    }
    if (!is_shared)
        enqueue(job);
    else if (is_small)
        fetch(job);
    else
        uv_queue_work(jobs->pool.loop, &job->hashing, hash, on_hashed);
    return true;
}

void jobs_leave(Waiter *waiter)
{
    SharedJob *job = waiter->job;
    detach(waiter);
    if (job->waiters.length > 0)
        return;
    if (job->stage == STAGE_QUEUED)
        free_job(job);
    else if (job->stage == STAGE_RUNNING)
        pool_set_wanted(job->slot, false);
    else if (job->stage == STAGE_HASHING)
        (void)uv_cancel((uv_req_t *)&job->hashing);
}

/* The time for a quarter of the queue to go. */
size_t jobs_retry_after_ms(const Jobs *jobs)
{
    const Counters *counters = counters_of(jobs);
    uint64_t mean_microseconds =
        counters->job_durations.total_microseconds / (counters->jobs_done + counters->jobs_failed + 1);
    uint64_t ms = mean_microseconds * counters->jobs_queued / jobs->pool.size / 4 / 1000;
    if (ms < SHORTEST_RETRY_MS)
        return SHORTEST_RETRY_MS;
    return ms < LONGEST_RETRY_MS ? (size_t)ms : LONGEST_RETRY_MS;
}

bool jobs_start(Jobs *jobs, uv_loop_t *loop, const Config *config, Counters *counters, Problem *problem)
{
    static const PoolEvents events = {.finished = on_finished, .started = on_started, .workers_changed = hand_out};
    *jobs = (Jobs){
        .pool = {.loop = loop, .config = config, .counters = counters, .events = &events, .owner = jobs},
        .cache = {.capacity = config->cache_bytes, .counters = counters},
        .redis = config->redis_url ? redis_open(loop, config, counters, on_fetched, problem) : NULL,
    };
    return (jobs->redis || !config->redis_url) && pool_start(&jobs->pool, problem);
}

void jobs_stop(Jobs *jobs, bool at_once)
{
    pool_stop(&jobs->pool, at_once);
    hand_out(jobs);
}

void jobs_close(Jobs *jobs)
{
    if (jobs->redis)
        redis_close(jobs->redis);
}

void jobs_free(Jobs *jobs)
{
    pool_free(&jobs->pool);
    cache_clear(&jobs->cache);
    free(jobs->redis);
}
