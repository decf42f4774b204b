#include "spirv/job/job.h"

#include <stdio.h>
#include <string.h>

void job_init(Job *job, size_t memory_limit)
{
    *job = (Job){.arena.job = job, .scratch.job = job, .memory_limit = memory_limit};
}

void job_reset(Job *job, size_t retained)
{
    arena_reset(&job->arena, retained);
    arena_reset(&job->scratch, retained);
    memset(&job->diagnostics, 0, sizeof job->diagnostics);
    job->failure = FAILURE_NONE;
    job->culprit = NULL;
}

Checkpoint job_checkpoint(Job *job)
{
    ArenaImage image = arena_save(&job->arena, &job->scratch);
    return (Checkpoint){image, arena_mark(&job->scratch), job->diagnostics};
}

void job_resume(Job *job, const Checkpoint *checkpoint)
{
    arena_restore(&job->arena, checkpoint->image);
    arena_rewind(&job->scratch, checkpoint->scratch);
    job->diagnostics = checkpoint->diagnostics;
    job->failure = FAILURE_NONE;
    job->culprit = NULL;
}

void job_fail(Job *job, Failure failure, const char *code, uint32_t word_offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(job->error_message, sizeof job->error_message, format, arguments);
    va_end(arguments);
    job->failure = failure;
    job->error = (Diagnostic){SEVERITY_ERROR, code, job->error_message, .word_offset = word_offset};
    longjmp(job->on_failure, 1);
}

Diagnostic *job_warn(Job *job, const char *code, uint32_t word_offset, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *kept = arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    vec_push(&job->arena, job->diagnostics, (Diagnostic){SEVERITY_WARNING, code, kept, .word_offset = word_offset});
    return &vec_last(job->diagnostics);
}
