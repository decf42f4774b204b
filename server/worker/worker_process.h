/* A worker process, seen from the daemon: starting it, and the messages of worker.h to and from it. */
#ifndef SERVER_WORKER_WORKER_PROCESS_H
#define SERVER_WORKER_WORKER_PROCESS_H

#include "server/cache/shared_answer.h"
#include "server/worker/worker.h"

#include <uv.h>

typedef struct WorkerProcess WorkerProcess;

typedef struct WorkerEvents {
    void (*answered)(void *owner, SharedAnswer *answer); /* with a reference to it */
    void (*exited)(void *owner, const char *cause);      /* the last event; the WorkerProcess then frees itself */
} WorkerEvents;

/* Returns a libuv status. */
int worker_process_start(uv_loop_t *loop, const WorkerSetup *setup, const WorkerEvents *events, void *owner,
                         WorkerProcess **started);
int worker_process_pid(const WorkerProcess *worker);

/* False from the moment that it is known to be on its way out. */
bool worker_process_is_usable(const WorkerProcess *worker);

/* Empties `spec`. One of the two events follows, and answers come in the order of their specs. */
void worker_process_send(WorkerProcess *worker, Buffer *spec);

/* Lets an idle worker end by itself. */
void worker_process_dismiss(WorkerProcess *worker);
void worker_process_kill(WorkerProcess *worker);

#endif
