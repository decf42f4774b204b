#include "clients/cli/conflicts.h"

#include "clients/cli/files.h"
#include "protocol/file_io.h"
#include "protocol/memory.h"
#include "protocol/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct Output {
    char *canonical;
    const char *path;
    const Job *job;
} Output;

static bool check_standard_streams(const Plan *plan, const Arguments *arguments, Problem *problem)
{
    size_t readers = arguments->jobs_file && path_is_stdin(arguments->jobs_file);
    size_t writers = 0;
    for (size_t i = 0; i < plan->job_count; i++) {
        readers += path_is_stdin(plan->jobs[i].input);
        writers += plan->jobs[i].output && path_is_stdout(plan->jobs[i].output);
    }
    if (readers > 1)
        return refuse(problem, "stdin can be read only once");
    if (writers > 1)
        return refuse(problem, "only one module can go to stdout");
    if (writers > 0 && os_terminal_width(STANDARD_OUTPUT) > 0)
        return refuse(problem, "a module is binary, and stdout is a terminal; redirect it, or give -o a file");
    const char *log = log_destination(&arguments->log);
    if (log && path_is_stdout(log) && (writers > 0 || arguments->json))
        return refuse(problem, "%s and the diagnostics cannot both go to stdout; add --diagnostics-output=FILE",
                      writers > 0 ? "a module" : "--json");
    return writers == 0 || !arguments->json || refuse(problem, "a module and --json cannot both go to stdout");
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(((const Output *)left)->canonical, ((const Output *)right)->canonical);
}

static bool check_outputs_differ(const Output *outputs, size_t count, Problem *problem)
{
    for (size_t i = 1; i < count; i++) {
        const Job *job = outputs[i].job;
        if (compare_paths(&outputs[i - 1], &outputs[i]) == 0 && !path_is_special(outputs[i].path))
            return refuse(problem, "two jobs have the same output %s: their inputs are %s and %s", outputs[i].path,
                          outputs[i - 1].job->input, job->input);
    }
    return true;
}

static bool check_inputs_are_stable(const Plan *plan, const Output *outputs, size_t count, FolderMemo *memo,
                                    Problem *problem)
{
    for (const Job *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        if (path_is_stdin(job->input))
            continue;
        Output input = {.canonical = path_canonical_in_batch(memo, job->input)};
        const Output *writer = bsearch(&input, outputs, count, sizeof input, compare_paths);
        free(input.canonical);
        if (writer && writer->job != job && !path_is_special(job->input))
            return refuse(problem, "%s is the input of one job and the output of another", job->input);
    }
    return true;
}

static bool is_same_file(const char *canonical, const char *path)
{
    if (!path || path_is_stdout(path))
        return false;
    char *other = path_canonical(path);
    bool same = strcmp(canonical, other) == 0;
    free(other);
    return same;
}

static bool check_log_replaces_nothing(const Plan *plan, const Arguments *arguments, Problem *problem)
{
    const char *log = arguments->log.path;
    if (!log || path_is_stdout(log) || path_is_special(log))
        return true;
    char *canonical = path_canonical(log);
    bool replaces = is_same_file(canonical, arguments->jobs_file);
    for (size_t i = 0; i < plan->job_count && !replaces; i++) {
        const Job *job = &plan->jobs[i];
        replaces = is_same_file(canonical, job->input) || is_same_file(canonical, job->output) ||
                   is_same_file(canonical, job->twin);
    }
    free(canonical);
    return !replaces || refuse(problem, "the diagnostics would replace %s, which is an input or an output", log);
}

bool check_for_conflicts(const Plan *plan, const Arguments *arguments, Problem *problem)
{
    if (!check_standard_streams(plan, arguments, problem) || !check_log_replaces_nothing(plan, arguments, problem))
        return false;
    if (plan->job_count < 2 || plan->operation != OPERATION_OPTIMIZE)
        return true;

    Output *outputs = allocate(2 * plan->job_count * sizeof *outputs);
    size_t count = 0;
    FolderMemo memo = {0};
    for (const Job *job = plan->jobs; job < plan->jobs + plan->job_count; job++) {
        if (!path_is_stdout(job->output))
            outputs[count++] = (Output){path_canonical_in_batch(&memo, job->output), job->output, job};
        if (job->twin)
            outputs[count++] = (Output){path_canonical_in_batch(&memo, job->twin), job->twin, job};
    }
    qsort(outputs, count, sizeof *outputs, compare_paths);
    bool clear =
        check_outputs_differ(outputs, count, problem) && check_inputs_are_stable(plan, outputs, count, &memo, problem);
    folder_memo_free(&memo);
    for (size_t i = 0; i < count; i++)
        free(outputs[i].canonical);
    free(outputs);
    return clear;
}
