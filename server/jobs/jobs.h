/* From a job's spec to its answer: the memory cache, a job in flight, Redis and at last a worker.
 *
 * A job is a piece of work, and a waiter is somebody who wants it. Waiters with the same spec share a job. Each stands
 * in the queue for itself, so the job runs on the first turn that any of them gets, and stops when the last has left.
 */
#ifndef SERVER_JOBS_JOBS_H
#define SERVER_JOBS_JOBS_H

#include "server/cache/cache.h"
#include "server/cache/redis.h"
#include "server/jobs/queue.h"
#include "server/worker/job_spec.h"
#include "server/worker/pool.h"

typedef struct SharedJob SharedJob;
typedef struct Waiter Waiter;

/* Set the first four, and zero the rest. */
struct Waiter {
    /* Comes once, with a reference to the answer, unless the waiter leaves first. `cached` is false for the one waiter
     * on whose account a worker ran. */
    void (*served)(Waiter *waiter, SharedAnswer *answer, bool cached);
    Priority priority;
    ClientQueue *client_queue;
    const char *name; /* or NULL */

    SharedJob *job;
    ListNode in_job;
    ListNode in_queue;
};

typedef struct Backlog {
    size_t jobs;
    size_t bytes;
} Backlog;

typedef struct Jobs {
    Pool pool;
    Queue queue;
    LinkedList sent_ahead;            /* jobs that have had their turn, and wait at a busy worker; oldest first */
    Backlog backlogs[PRIORITY_COUNT]; /* bounded apart, so that a farm cannot get an editor refused */
    DigestIndex in_flight;
    Cache cache;
    Redis *redis; /* or NULL */
} Jobs;

bool jobs_start(Jobs *jobs, uv_loop_t *loop, const Config *config, Counters *counters, Problem *problem);

/* The waiter may be served before this returns. If the queue is full it never is, and the result is false. The job
 * takes `spec`, which is from job_spec_write(). */
bool jobs_submit(Jobs *jobs, JobKind kind, Buffer spec, Waiter *waiter);
void jobs_leave(Waiter *waiter);

/* A guess at when a full queue will have room again. */
size_t jobs_retry_after_ms(const Jobs *jobs);

/* Gives up the jobs that remain, and stops the workers as pool_stop does. */
void jobs_stop(Jobs *jobs, bool at_once);

/* For after the loop has run dry. Its handles are closed between the two. */
void jobs_close(Jobs *jobs);
void jobs_free(Jobs *jobs);

#endif
