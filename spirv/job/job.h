/* What one run of the optimizer owns: its memory, its diagnostics, and the way out when it cannot go on. */
#ifndef SPIRV_JOB_JOB_H
#define SPIRV_JOB_JOB_H

#include "spirv/job/arena.h"
#include "spirv/job/diagnostic.h"

#include <setjmp.h>

typedef enum Failure {
    FAILURE_NONE,
    FAILURE_INVALID,     /* the module breaks a rule of SPIR-V */
    FAILURE_UNSUPPORTED, /* the module may be valid, but this build cannot take it apart */
    FAILURE_REFUSED,     /* the module is valid, but a pass cannot convert it as was asked */
    FAILURE_OPTIONS,
    FAILURE_MEMORY,
} Failure;

enum {
    MESSAGE_SIZE = 512,
};

typedef VEC(Diagnostic) Diagnostics;

struct Job {
    Arena arena;   /* lasts for the job */
    Arena scratch; /* rewound by whoever marks it */
    size_t memory_limit;
    size_t memory_held;
    Diagnostics diagnostics;

    /* All memory is in the arenas, so a failure can simply jump out. The error has storage of its own, since the
     * cause may be that there is no memory. */
    jmp_buf on_failure;
    Failure failure;
    Diagnostic error;
    char error_message[MESSAGE_SIZE];
    const struct Inst *culprit; /* what the error is about, where that is an instruction */
};

void job_init(Job *job, size_t memory_limit);

/* Forgets the last run, and keeps at most `retained` bytes in each arena. */
void job_reset(Job *job, size_t retained);

/* A moment between two stages, to which a job can go back any number of times until it is reset. */
typedef struct Checkpoint {
    ArenaImage image;
    ArenaMark scratch; /* the image lies below it */
    Diagnostics diagnostics;
} Checkpoint;

Checkpoint job_checkpoint(Job *job);
void job_resume(Job *job, const Checkpoint *checkpoint);

_Noreturn void job_fail(Job *job, Failure failure, const char *code, uint32_t word_offset, const char *format, ...)
    PRINTF_LIKE(5);

/* The result stays valid until the next diagnostic is added. */
Diagnostic *job_warn(Job *job, const char *code, uint32_t word_offset, const char *format, ...) PRINTF_LIKE(4);

#endif
