/* The helpers of one compiler. Each is started when a job first needs it, and kept for the next. */
#ifndef CLIENTS_WARM_HELPERS_H
#define CLIENTS_WARM_HELPERS_H

#include "clients/warm/messages.h"

#include <uv.h>

typedef struct Helpers Helpers;
typedef struct Helper Helper;

/* `program_name` must last. `start_up_ms` is about what it costs to replace a helper. */
Helpers *helpers_open(uv_loop_t *loop, const char *program_name, uint64_t start_up_ms, size_t count);

/* Every job must be done or cancelled. */
void helpers_close(Helpers *helpers);

/* A helper that has no job, or NULL if the program that is now on the PATH has no library to use. */
Helper *helpers_find_free(Helpers *helpers);

/* The job counts as declined if the helper crashes or cannot load the library. */
typedef void JobDone(void *context, const JobReply *reply);

/* Copies the job. `done` is called later, unless the job is cancelled or killed. */
void helper_run(Helper *helper, const HelperJob *job, JobDone *done, void *context);

/* The helper is free at once. It goes on with the job for as long as that is cheaper than replacing it. */
void helper_cancel(Helper *helper);
void helper_kill(Helper *helper);

#endif
