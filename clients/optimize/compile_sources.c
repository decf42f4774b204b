/* Turns the inputs that are sources into modules, before any job is begun. A daemon runs no compiler. */
#include "base/allocate.h"
#include "clients/compile/batch.h"
#include "clients/optimize/run.h"

#include <stdlib.h>

typedef struct SourceJobs {
    Run *run;
    size_t *jobs; /* for each shader of the batch */
} SourceJobs;

static void on_compiled(void *context, size_t index, const Sources *sources, CompilerResult *compiled)
{
    const SourceJobs *source_jobs = context;
    size_t job = source_jobs->jobs[index];
    const char *output = source_jobs->run->plan->jobs[job].output;
    if (output && sources_include(sources, output))
        run_finish_job(source_jobs->run, job,
                       answer_error(RPC_FILE_ERROR, "the output %s would replace a source", output));
    else
        run_take_compiled(source_jobs->run, job, compiled, sources_audience(sources));
}

void run_compile_sources(Run *run, RunPlan *plan, const Arguments *arguments)
{
    SourceJobs source_jobs = {run, allocate((plan->job_count + 1) * sizeof *source_jobs.jobs)};
    BatchShader *shaders = allocate((plan->job_count + 1) * sizeof *shaders);
    Batch batch = {&arguments->compiler, shaders, .strings = &plan->strings, .done = on_compiled,
                   .context = &source_jobs};
    /* With a daemon, -j is about its workers. */
    batch.parallelism = arguments->endpoint.text ? 0 : arguments->parallelism;
    for (size_t i = 0; i < plan->job_count; i++) {
        if (is_source_file(plan->jobs[i].input)) {
            source_jobs.jobs[batch.count] = i;
            shaders[batch.count++] = (BatchShader){plan->jobs[i].input, &plan->jobs[i].options};
        }
    }
    if (!batch_compile(&batch))
        run_abandon(run, answer_error(RPC_FILE_ERROR, "no source could be compiled"));
    free(shaders);
    free(source_jobs.jobs);
}
