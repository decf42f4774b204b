/* A worker process, seen from inside.
 *
 * It reads a WorkerSetup from stdin and enters its sandbox. Then, until stdin ends, it reads a JobHeader and a
 * job spec, and writes an AnswerHeader and a printed answer to stdout. All the work that grows with a module, base64
 * included, is thus done here. Both ends are the same program on the same machine, so native structs will do. */
#ifndef SERVER_WORKER_WORKER_H
#define SERVER_WORKER_WORKER_H

#include "base/digest.h"
#include "base/problem.h"

#include <stddef.h>

typedef struct WorkerSetup {
    size_t max_job_memory_bytes;
    size_t max_message_bytes;
    size_t log_format;
    size_t log_level;
    size_t is_spare;
} WorkerSetup;

typedef struct JobHeader {
    size_t size;
} JobHeader;

typedef struct AnswerHeader {
    size_t size;
    Digest module_digest;
} AnswerHeader;

bool worker_run(Problem *problem);

#endif
