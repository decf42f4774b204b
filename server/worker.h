/* A worker process, seen from inside.
 *
 * It reads a Task's byte and the request's parameters from stdin, writes the printed answer to stdout, and goes on so
 * until stdin ends. Each message is a MessageSize and then that many bytes. All the work that grows with a module,
 * base64 included, is thus done here, and the daemon passes the answer on without looking into it. */
#ifndef SERVER_WORKER_H
#define SERVER_WORKER_H

#include "opt/options.h"
#include "protocol/problem.h"

#include <stddef.h>

#define WORKER_FLAG "--internal-worker"

/* Both ends are the same program on the same machine, so the native form will do. */
typedef size_t MessageSize;

typedef enum Task {
    TASK_VALIDATE = OPERATION_VALIDATE,
    TASK_LINT = OPERATION_LINT,
    TASK_OPTIMIZE = OPERATION_OPTIMIZE,
    TASK_SYMBOLIZE,
} Task;

bool worker_run(Problem *problem);

#endif
