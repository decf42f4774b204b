/* A job as a worker gets it: the build, the kind, the options and the module, and nothing about who asked or how.
 *
 * Requests that mean the same give the same bytes, however their members are arranged. The cache's key is the digest
 * of those bytes, so whatever can change an answer is in the key. */
#ifndef SERVER_WORKER_JOB_SPEC_H
#define SERVER_WORKER_JOB_SPEC_H

#include "base/buffer.h"
#include "opt/context/options.h"

typedef enum JobKind {
    JOB_VALIDATE = OPERATION_VALIDATE,
    JOB_LINT = OPERATION_LINT,
    JOB_OPTIMIZE = OPERATION_OPTIMIZE,
    JOB_SYMBOLIZE,
} JobKind;

typedef struct JobSpec {
    JobKind kind;
    Options options;
    Span json; /* the module as a JSON string; for JOB_SYMBOLIZE, all the parameters */
} JobSpec;

void job_spec_write(Buffer *out, const JobSpec *spec);

/* The same, for a buffer that is empty or holds `spec->json`. A large module is then not copied to fresh memory. */
void job_spec_write_in_place(Buffer *storage, const JobSpec *spec);

/* Takes what job_spec_write gave, and points into it. */
JobSpec job_spec_read(Span bytes);

#endif
