/* The two ends of every job, wherever its middle is done: reading the input, and then writing the output and
 * reporting. Jobs may finish in any order and on any thread, and are reported in the plan's order. */
#ifndef CLIENTS_OPTIMIZE_RUN_H
#define CLIENTS_OPTIMIZE_RUN_H

#include "clients/compile/compilation.h"
#include "clients/optimize/plan.h"
#include "clients/output/exit_status.h"
#include "clients/output/progress.h"
#include "clients/output/repeats.h"
#include "clients/output/tracer.h"
#include "protocol/rpc.h"

#include <uv.h>

typedef struct JobReport JobReport;

typedef struct Run {
    const RunPlan *plan;
    bool json;
    Tracer tracer;

    uv_mutex_t lock; /* for all that follows */
    JobReport *reports;
    size_t printed_count;
    size_t finished_count;
    size_t failed_count;
    bool stdout_failed;
    ExitStatus status;
    ProgressBar progress;
    DiagnosticLog log;
    SeenWarnings seen_warnings;
    char *failure; /* why the run was abandoned, or NULL */
} Run;

void run_begin(Run *run, const RunPlan *plan, const Arguments *arguments);

/* Returns false if the job is finished already, or is now because its input cannot be read. */
bool run_read_input(Run *run, size_t job, Buffer *input);

/* Empties `input`, and keeps it for the next run_read_input(), since a pipe cannot be read twice. */
void run_put_back_input(Run *run, size_t job, Buffer *input);

/* Takes over the module and the diagnostics, which stand for the job's input. A failure finishes the job. */
void run_take_compiled(Run *run, size_t job, CompilerResult *compiled, Audience audience);

/* Writes the answer's modules, reports, and frees the answer. */
void run_finish_job(Run *run, size_t job, Answer answer);

/* Finishes all the remaining jobs with one error, which is shown once, and frees it. No job may be in progress. */
void run_abandon(Run *run, Answer error);

ExitStatus run_end(Run *run);

/* Compiles the inputs that are sources, and adds to their jobs' options what the modules need. */
void run_compile_sources(Run *run, RunPlan *plan, const Arguments *arguments);

/* Does the run's jobs in this process. A `thread_count` of 0 means one for each CPU. */
void run_locally(Run *run, size_t thread_count);

/* Has the daemon that the arguments name do the run's jobs. */
void run_remotely(Run *run, const Arguments *arguments);

#endif
