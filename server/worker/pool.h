/* Keeps the workers alive, and gives each one job at a time, so that a crash or a hang costs one job. */
#ifndef SERVER_WORKER_POOL_H
#define SERVER_WORKER_POOL_H

#include "server/cache/shared_answer.h"
#include "server/config/config.h"
#include "server/telemetry/counters.h"

#include <uv.h>

typedef struct WorkerSlot WorkerSlot;

typedef struct PoolEvents {
    /* Comes once for each job, with a reference to the answer. That is NULL if the job was stopped as unwanted. */
    void (*finished)(void *job, SharedAnswer *answer);
    void (*workers_changed)(void *owner); /* one has left, or has taken the place of another */
} PoolEvents;

/* Set the first five, and zero the rest. */
typedef struct Pool {
    uv_loop_t *loop;
    const Config *config;
    Counters *counters;
    const PoolEvents *events;
    void *owner;
    WorkerSlot *slots;
    size_t size;
    bool stopping;
} Pool;

bool pool_start(Pool *pool, Problem *problem);

/* A slot that can take a job now, or NULL. */
WorkerSlot *pool_idle_slot(Pool *pool);
bool pool_has_workers(const Pool *pool);

/* Empties `spec`. `name` is for the log, and lasts as long as the job. */
void pool_run(WorkerSlot *slot, void *job, Buffer *spec, const char *name);

/* A job that stays unwanted is stopped, on a later turn of the loop. */
void pool_set_wanted(WorkerSlot *slot, bool wanted);

/* 0 if the slot is empty. */
int pool_worker_pid(const Pool *pool, size_t slot);

/* Gives up the jobs that run. Idle workers are killed if `at_once`, and otherwise end by themselves. */
void pool_stop(Pool *pool, bool at_once);

/* For after the loop's handles have been closed. */
void pool_free(Pool *pool);

#endif
