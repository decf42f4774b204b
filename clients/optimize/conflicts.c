#include "clients/optimize/plan.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/file_identity.h"
#include "base/io/files.h"
#include "base/io/text_lines.h"
#include "base/os/terminal.h"

#include <stdlib.h>
#include <string.h>

typedef enum OutputKind {
    OUTPUT_MODULE,
    OUTPUT_TWIN,
    OUTPUT_LOG,
    OUTPUT_PAGE,
} OutputKind;

typedef struct PlannedOutput {
    char *identity;
    const char *path;
    OutputKind kind;
    const PlannedJob *job; /* NULL for the log */
} PlannedOutput;

typedef struct PlannedOutputs {
    PlannedOutput *items;
    size_t count;
    FolderMemo memo;
} PlannedOutputs;

static const char *const kind_names[] = {
    [OUTPUT_MODULE] = "the output",
    [OUTPUT_TWIN] = "the debug twin",
    [OUTPUT_LOG] = "the diagnostics",
    [OUTPUT_PAGE] = "the page",
};

static bool check_standard_streams(const RunPlan *plan, const Arguments *arguments, Problem *problem)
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

static void add_output(PlannedOutputs *outputs, const char *path, OutputKind kind, const PlannedJob *job)
{
    char *identity = path && !path_is_stdout(path) ? file_identity(&outputs->memo, path) : NULL;
    if (identity)
        outputs->items[outputs->count++] = (PlannedOutput){identity, path, kind, job};
}

static void outputs_free(PlannedOutputs *outputs)
{
    for (size_t i = 0; i < outputs->count; i++)
        free(outputs->items[i].identity);
    free(outputs->items);
    folder_memo_free(&outputs->memo);
}

static int compare_identities(const void *left, const void *right)
{
    return strcmp(((const PlannedOutput *)left)->identity, ((const PlannedOutput *)right)->identity);
}

static bool refuse_pair(const PlannedOutput *a, const PlannedOutput *b, Problem *problem)
{
    if (a->job && b->job && a->job != b->job)
        return refuse(problem, "two jobs have the same output %s: their inputs are %s and %s", b->path, a->job->input,
                      b->job->input);
    const PlannedOutput *first = a->kind < b->kind ? a : b;
    const PlannedOutput *second = a->kind < b->kind ? b : a;
    return refuse(problem, "%s %s would replace %s %s", kind_names[second->kind], second->path, kind_names[first->kind],
                  first->path);
}

static bool sort_and_check_outputs(PlannedOutputs *outputs, Problem *problem)
{
    qsort(outputs->items, outputs->count, sizeof(PlannedOutput), compare_identities);
    for (size_t i = 1; i < outputs->count; i++) {
        if (compare_identities(&outputs->items[i - 1], &outputs->items[i]) == 0)
            return refuse_pair(&outputs->items[i - 1], &outputs->items[i], problem);
    }
    return true;
}

static const PlannedOutput *find_writer(PlannedOutputs *outputs, const char *path)
{
    PlannedOutput input = {.identity = path && outputs->count > 0 ? file_identity(&outputs->memo, path) : NULL};
    const PlannedOutput *writer =
        input.identity ? bsearch(&input, outputs->items, outputs->count, sizeof input, compare_identities) : NULL;
    free(input.identity);
    return writer;
}

static bool check_module_is_spared(PlannedOutputs *outputs, const PlannedJob *job, Problem *problem)
{
    const PlannedOutput *writer = find_writer(outputs, job->input);
    const char *input = path_is_stdin(job->input) ? "on stdin" : job->input;
    if (!writer || (writer->job == job && writer->kind == OUTPUT_MODULE))
        return true;
    if (writer->kind == OUTPUT_MODULE)
        return refuse(problem, "the module %s is the input of one job and the output of another", input);
    if (writer->kind == OUTPUT_TWIN)
        return refuse(problem,
                      "the debug twin of %s would replace the input %s; choose another output, or add --symbols=DIR",
                      writer->job->output, input);
    return refuse(problem, "%s would replace the module %s", kind_names[writer->kind], input);
}

static bool check_file_is_spared(PlannedOutputs *outputs, const char *path, Problem *problem)
{
    const PlannedOutput *writer = find_writer(outputs, path);
    return !writer || refuse(problem, "%s %s would replace %s, which this run reads", kind_names[writer->kind],
                             writer->path, path);
}

static bool check_inputs_are_spared(PlannedOutputs *outputs, const PlannedJob *jobs, size_t job_count, Problem *problem)
{
    const StringList *texts = text_lines_paths();
    bool clear = true;
    for (size_t i = 0; clear && i < job_count; i++)
        clear = check_module_is_spared(outputs, &jobs[i], problem);
    for (size_t i = 0; clear && i < texts->count; i++)
        clear = check_file_is_spared(outputs, texts->strings[i], problem);
    return clear;
}

bool check_for_conflicts(const RunPlan *plan, const Arguments *arguments, Problem *problem)
{
    if (!check_standard_streams(plan, arguments, problem))
        return false;
    PlannedOutputs outputs = {.items = allocate((2 * plan->job_count + 1) * sizeof(PlannedOutput))};
    add_output(&outputs, arguments->log.path, OUTPUT_LOG, NULL);
    for (size_t i = 0; i < plan->job_count; i++) {
        add_output(&outputs, plan->jobs[i].output, OUTPUT_MODULE, &plan->jobs[i]);
        add_output(&outputs, plan->jobs[i].twin, OUTPUT_TWIN, &plan->jobs[i]);
    }
    bool clear = sort_and_check_outputs(&outputs, problem) &&
                 check_inputs_are_spared(&outputs, plan->jobs, plan->job_count, problem) &&
                 check_file_is_spared(&outputs, arguments->remote.connect.token_file, problem) &&
                 check_file_is_spared(&outputs, arguments->remote.connect.tls_ca, problem);
    outputs_free(&outputs);
    return clear;
}

bool check_page_replaces_nothing(const PlannedJob *job, Problem *problem)
{
    PlannedOutputs outputs = {.items = allocate(sizeof(PlannedOutput))};
    add_output(&outputs, job->output, OUTPUT_PAGE, job);
    bool clear = check_inputs_are_spared(&outputs, job, 1, problem);
    outputs_free(&outputs);
    return clear;
}
