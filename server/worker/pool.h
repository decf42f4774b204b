/* Keeps the workers alive. Each runs one job at a time, so that a crash or a hang costs one job.
 *
 * One more, the spare, is started when an interactive job would first have to wait for batch work, and takes no other.
 */
#ifndef SERVER_WORKER_POOL_H
#define SERVER_WORKER_POOL_H

#include "protocol/optimize_params.h"
#include "server/cache/shared_answer.h"
#include "server/config/config.h"
#include "server/telemetry/counters.h"

#include <uv.h>

typedef struct WorkerSlot WorkerSlot;

typedef struct PoolEvents {
    /* Comes once for each job, with a reference to the answer. That is NULL if the job was stopped as unwanted. */
    void (*finished)(void *job, SharedAnswer *answer);
    void (*started)(void *job); /* one that was sent ahead. This comes before `finished` for the job before it */
    void (*workers_changed)(void *owner); /* one has left, has taken the place of another, or has become idle */
} PoolEvents;

/* Set the first five, and zero the rest. */
typedef struct Pool {
    uv_loop_t *loop;
    const Config *config;
    Counters *counters;
    const PoolEvents *events;
    void *owner;
    WorkerSlot *slots; /* `size` of them, and then the spare's */
    size_t size;
    bool stopping;
} Pool;

bool pool_start(Pool *pool, Problem *problem);

typedef struct PoolJob {
    void *handle;     /* for the events */
    const char *name; /* for the log; it lasts as long as the job */
    Priority priority;
} PoolJob;

/* A slot that can take a job now, or NULL. */
WorkerSlot *pool_idle_slot(Pool *pool, Priority priority);
bool pool_has_workers(const Pool *pool);

/* Empties `spec`. */
void pool_run(WorkerSlot *slot, PoolJob job, Buffer *spec);

/* A busy slot whose jobs are so short that waiting for the daemon between two would matter; or NULL. */
WorkerSlot *pool_slot_to_send_ahead(Pool *pool);

/* Gives the worker a copy of the job that it is to start next. This promises nothing: if the worker dies first, or the
 * job is withdrawn, no event comes. Withdrawing a job that the slot does not have does nothing. */
void pool_send_ahead(WorkerSlot *slot, PoolJob job, Span spec);
void pool_withdraw(WorkerSlot *slot, const void *handle);

/* A job that stays unwanted is stopped, on a later turn of the loop. */
void pool_set_wanted(WorkerSlot *slot, bool wanted);

/* 0 if the slot is empty. The spare's is number `size`. */
int pool_worker_pid(const Pool *pool, size_t slot);

/* Gives up the jobs that run. Idle workers are killed if `at_once`, and otherwise end by themselves. */
void pool_stop(Pool *pool, bool at_once);

/* For after the loop's handles have been closed. */
void pool_free(Pool *pool);

#endif
