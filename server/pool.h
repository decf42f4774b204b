/* Keeps the workers alive, and gives each one job at a time, so that a crash costs one request. */
#ifndef SERVER_POOL_H
#define SERVER_POOL_H

#include "server/queue.h"

#include <uv.h>

typedef struct Slot Slot;

typedef struct Pool {
    uv_loop_t *loop;
    Slot *slots;
    size_t size;
    Queue queue;
    bool stopping;

    size_t running_jobs;
    uint64_t done_jobs;
    uint64_t failed_jobs;
    uint64_t deaths;
} Pool;

void pool_init(Pool *pool, uv_loop_t *loop, size_t size);
bool pool_start(Pool *pool, Problem *problem);

/* Sees to it that the job is answered. */
void pool_submit(Pool *pool, Job *job);

/* 0 if the slot is empty. */
int pool_worker_pid(const Pool *pool, size_t slot);

/* Both give up the jobs that remain. The first lets idle workers end by themselves. */
void pool_stop(Pool *pool);
void pool_kill(Pool *pool);

/* For after the last worker has exited. */
void pool_free(Pool *pool);

#endif
