/* One run of a compiler's program, on a libuv loop. */
#ifndef CLIENTS_COMPILE_PROGRAM_RUN_H
#define CLIENTS_COMPILE_PROGRAM_RUN_H

#include "base/problem.h"
#include "base/span.h"

#include <uv.h>

typedef struct ProgramRun ProgramRun;

typedef struct ProgramExit {
    const Problem *problem; /* NULL if it was started */
    int64_t status;
    int signal_number;
    Span log; /* its stdout and stderr */
} ProgramExit;

typedef void ProgramEnded(void *context, const ProgramExit *ended);

/* A new private folder among the temporary files, or NULL. The caller removes it, and frees its canonical path. */
char *make_scratch_folder(Problem *problem);

/* Makes `folder`, and leaves a file in it. `ended` is always called, later, and then the run is freed. */
ProgramRun *program_run_start(uv_loop_t *loop, char **words, const char *folder, ProgramEnded *ended, void *context);

/* Ends the program, and whatever it started. */
void program_run_kill(ProgramRun *run);

#endif
