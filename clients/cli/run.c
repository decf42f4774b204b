#include "clients/cli/run.h"

#include "clients/cli/describe.h"
#include "clients/cli/diagnostics.h"
#include "clients/cli/files.h"
#include "clients/cli/twins.h"
#include "clients/link/errors.h"
#include "protocol/file_io.h"
#include "protocol/members.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>

/* What a job has to say, kept until the jobs before it have spoken. */
struct Report {
    bool finished;
    cJSON *diagnostics;
    Buffer json;
    Buffer input; /* one that was put back */
};

static ExitStatus exit_status_for(const Answer *answer)
{
    switch (answer->code) {
    case RPC_OK:
        return cJSON_IsFalse(member(answer->body, "valid")) ? STATUS_REJECTED : STATUS_DONE;
    case RPC_LIMIT_PASSED:
        return error_is_timeout(answer) ? STATUS_RETRY : STATUS_REJECTED;
    case RPC_MODULE_REJECTED:
    case RPC_INTERNAL_ERROR:
        return STATUS_REJECTED;
    case RPC_BUSY:
    case RPC_WORKER_DIED:
        return STATUS_RETRY;
    case RPC_DAEMON_UNREACHABLE:
        return error_is_wrong_scheme(answer) ? STATUS_USAGE_OR_IO : STATUS_RETRY;
    default:
        return STATUS_USAGE_OR_IO;
    }
}

static void raise_status(Run *run, ExitStatus status)
{
    if (status > run->status)
        run->status = status;
}

void run_begin(Run *run, const Plan *plan, const Arguments *arguments)
{
    *run = (Run){
        .plan = plan,
        .json = arguments->json,
        .tracer = {.reports_time = arguments->time_report, .prints_all = arguments->print_all},
        .reports = allocate((plan->job_count + 1) * sizeof(Report)),
    };
    log_begin(&run->log, &arguments->log);
    if (uv_mutex_init(&run->lock) < 0)
        abort();
    /* A bar would be drawn across what the tracer prints. */
    progress_init(&run->progress, tracer_is_on(&run->tracer) ? 1 : plan->job_count);
    progress_show(&run->progress, 0, 0);
}

static void print_report(Run *run, Report *report)
{
    if (report->diagnostics->child || report->json.size > 0)
        progress_hide(&run->progress);
    log_add(&run->log, report->diagnostics);
    int status = report->json.failed ? UV_ENOMEM : file_write_all(STANDARD_OUTPUT, buffer_span(&report->json));
    if (status < 0 && !run->stdout_failed) {
        print_error("cannot write to stdout: %s", uv_strerror(status));
        run->stdout_failed = true;
        raise_status(run, STATUS_USAGE_OR_IO);
    }
    cJSON_Delete(report->diagnostics);
    buffer_free(&report->json);
}

static void record(Run *run, size_t job, const Answer *answer, cJSON *diagnostics)
{
    uv_mutex_lock(&run->lock);
    buffer_free(&run->reports[job].input);
    run->reports[job] = (Report){.finished = true, .diagnostics = diagnostics};
    if (run->json)
        describe_as_json(&run->reports[job].json, &run->plan->jobs[job], answer);
    run->finished_count++;
    run->failed_count += exit_status_for(answer) != STATUS_DONE;
    raise_status(run, exit_status_for(answer));

    while (run->printed_count < run->plan->job_count && run->reports[run->printed_count].finished)
        print_report(run, &run->reports[run->printed_count++]);
    progress_show(&run->progress, run->finished_count, run->failed_count);
    uv_mutex_unlock(&run->lock);
}

bool run_read_input(Run *run, size_t job, Buffer *input)
{
    Report *report = &run->reports[job];
    if (report->finished)
        return false;
    if (report->input.data) {
        buffer_free(input);
        *input = buffer_take(&report->input);
        return true;
    }
    int status = read_file(run->plan->jobs[job].input, input);
    if (status < 0)
        run_finish_job(run, job, answer_error(RPC_FILE_ERROR, "cannot read it: %s", uv_strerror(status)));
    return status == 0;
}

void run_put_back_input(Run *run, size_t job, Buffer *input)
{
    run->reports[job].input = buffer_take(input);
}

void run_warn(Run *run, const char *format, ...)
{
    progress_hide(&run->progress);
    va_list arguments;
    va_start(arguments, format);
    print_line("spvopt: warning: ", format, arguments);
    va_end(arguments);
}

static bool write_output(const char *path, bool makes_folders, Span module, Problem *problem)
{
    int status = makes_folders ? write_file_and_folders(path, module) : write_file(path, module);
    return status >= 0 ||
           refuse(problem, "cannot write %s: %s", path_is_stdout(path) ? "to stdout" : path, uv_strerror(status));
}

static bool write_twin(const Plan *plan, const Job *job, const Answer *answer, Problem *problem)
{
    /* The hash becomes part of a path, and may have come from a daemon. */
    const char *hash = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(answer->body, "codeHash"));
    if (!hash || hash[strspn(hash, "0123456789abcdef")])
        return refuse(problem, "cannot write the debug twin: it came without a codeHash");
    char *path = job->twin ? copy_string(job->twin) : twin_path_in_symbols(plan->symbols, hash, answer->debug_module);
    bool written = write_output(path, plan->makes_folders || !job->twin, answer->debug_module, problem);
    json_add_text(answer->body, "debugOutput", path);
    free(path);
    return written;
}

/* The twin goes first, so that no module is ever shipped whose twin was lost. */
static bool write_outputs(const Plan *plan, const Job *job, const Answer *answer, Problem *problem)
{
    bool has_twin = answer->debug_module.data && job->options.debug_info == DEBUG_INFO_SPLIT;
    return (!has_twin || write_twin(plan, job, answer, problem)) &&
           write_output(job->output, plan->makes_folders, answer->module, problem);
}

/* An input that was split before comes without debug info, and may still have its twin. */
static bool is_stale_twin(const char *path, const char *code_hash)
{
    if (!path_exists(path) || path_is_special(path) || path_is_folder(path))
        return false;
    Buffer twin = {0};
    bool matches = code_hash && read_file(path, &twin) == 0 && twin_mentions(buffer_span(&twin), code_hash);
    buffer_free(&twin);
    return !matches;
}

/* The file is the user's, so it is pointed out and not removed. */
static void note_stale_twin(const Job *job, const Answer *answer)
{
    for (cJSON *warning = (cJSON *)first_element(answer->body, "diagnostics"); warning; warning = warning->next) {
        if (strcmp(text_member(warning, "code", ""), "missing-twin") != 0 ||
            !is_stale_twin(job->twin, text_member(answer->body, "codeHash", NULL)))
            continue;
        char *message = format_string("%s is left as it was, and is not this module's twin", job->twin);
        cJSON *note = cJSON_CreateObject();
        json_add_text(note, "message", message);
        cJSON_AddItemToArray(cJSON_AddArrayToObject(warning, "notes"), note);
        free(message);
    }
}

void run_finish_job(Run *run, size_t job, Answer answer)
{
    const Job *planned = &run->plan->jobs[job];
    if (answer.code == RPC_OK && planned->twin)
        note_stale_twin(planned, &answer);
    cJSON *diagnostics = cJSON_CreateArray();
    collect_diagnostics(diagnostics, planned->input, &answer);
    Problem problem;
    if (answer.code == RPC_OK && planned->output && !write_outputs(run->plan, planned, &answer, &problem)) {
        answer_free(&answer);
        answer = answer_error(RPC_FILE_ERROR, "%s", problem.text);
        collect_diagnostics(diagnostics, planned->input, &answer);
    }
    record(run, job, &answer, diagnostics);
    answer_free(&answer);
}

void run_abandon(Run *run, Answer error)
{
    for (size_t job = 0; job < run->plan->job_count; job++) {
        if (!run->reports[job].finished)
            record(run, job, &error, cJSON_CreateArray());
    }
    progress_hide(&run->progress);
    free(run->failure);
    run->failure = copy_string(text_member(error.body, "message", ""));
    print_error("%s", run->failure);
    answer_free(&error);
}

ExitStatus run_end(Run *run)
{
    progress_hide(&run->progress);
    const char *failure = run->failure;
    if (!failure && run->status > STATUS_REJECTED)
        failure = "some modules could not be read, worked on or written";
    Problem problem;
    if (!log_end(&run->log, failure, &problem)) {
        print_error("%s", problem.text);
        raise_status(run, STATUS_USAGE_OR_IO);
    }
    if (run->plan->job_count > 1 && run->failed_count > 0)
        print_error("%zu of %zu modules %s", run->failed_count, run->plan->job_count,
                    run->plan->operation == OPERATION_OPTIMIZE ? "were not written" : "did not pass");
    free(run->failure);
    uv_mutex_destroy(&run->lock);
    free(run->reports);
    return run->status;
}
