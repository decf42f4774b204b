#include "clients/optimize/run.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "clients/link/errors.h"
#include "clients/output/diagnostics.h"
#include "clients/output/messages.h"
#include "clients/symbols/old_twin.h"
#include "clients/symbols/twins.h"
#include "protocol/members.h"

#include <stdlib.h>
#include <string.h>

/* What a job has to say, kept until the jobs before it have spoken. */
struct Report {
    bool finished;
    cJSON *diagnostics;
    Audience audience; /* of the input, once that has been read */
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

/* The input's name does not tell which of a file's jobs failed, since many may share it. */
static void name_failed_job(const Plan *plan, const Job *job, cJSON *diagnostics)
{
    cJSON *last_error = NULL;
    for (cJSON *diagnostic = diagnostics->child; diagnostic; diagnostic = diagnostic->next) {
        if (strcmp(text_member(diagnostic, "severity", "error"), "error") == 0)
            last_error = diagnostic;
    }
    if (!last_error)
        return;
    char *message = job->output ? format_string("in the job for %s", job->output) : copy_string("in this job");
    cJSON *note = add_note(last_error, message);
    json_add_text(note, "file", path_is_stdin(plan->jobs_file) ? "<stdin>" : plan->jobs_file);
    cJSON_AddNumberToObject(note, "line", (double)job->line);
    free(message);
}

static void print_report(Run *run, Report *report)
{
    if (run->plan->jobs_file) {
        drop_repeated_warnings(&run->seen_warnings, report->diagnostics);
        name_failed_job(run->plan, &run->plan->jobs[report - run->reports], report->diagnostics);
    }
    if (report->diagnostics->child)
        run->log.audience = audience_in_common(run->log.audience, report->audience);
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
    run->reports[job].finished = true;
    run->reports[job].diagnostics = diagnostics;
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
    if (status == 0)
        report->audience = audience_of(run->plan->jobs[job].input);
    else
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

static bool write_output(const char *path, bool makes_folders, Span module, Audience audience, Problem *problem)
{
    int status = (makes_folders ? write_file_and_folders : write_file_for)(path, module, audience);
    return status >= 0 ||
           refuse(problem, "cannot write %s: %s", path_is_stdout(path) ? "to stdout" : path, uv_strerror(status));
}

static bool write_twin(const Plan *plan, const Job *job, const Answer *answer, Audience audience, Problem *problem)
{
    /* The hash becomes part of a path, and may have come from a daemon. */
    const char *hash = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(answer->body, "codeHash"));
    if (!hash || hash[strspn(hash, "0123456789abcdef")])
        return refuse(problem, "cannot write the debug twin: it came without a codeHash");
    char *path = job->twin ? copy_string(job->twin) : twin_path_in_symbols(plan->symbols, hash, answer->debug_module);
    bool written = write_output(path, plan->makes_folders || !job->twin, answer->debug_module, audience, problem);
    json_add_text(answer->body, "debugOutput", path);
    free(path);
    return written;
}

/* The twin goes first, so that no module is ever shipped whose twin was lost. */
static bool write_outputs(const Plan *plan, const Job *job, const Answer *answer, Audience audience, Problem *problem)
{
    bool has_twin = answer->debug_module.data && job->options.debug_info == DEBUG_INFO_SPLIT;
    return (!has_twin || write_twin(plan, job, answer, audience, problem)) &&
           write_output(job->output, plan->makes_folders, answer->module, audience, problem);
}

void run_finish_job(Run *run, size_t job, Answer answer)
{
    const Job *planned = &run->plan->jobs[job];
    if (answer.code == RPC_OK && planned->twin)
        spare_old_twin(planned->twin, &planned->options, &answer);
    cJSON *diagnostics = cJSON_CreateArray();
    collect_diagnostics(diagnostics, planned->input, &answer);
    Problem problem;
    if (answer.code == RPC_OK && planned->output &&
        !write_outputs(run->plan, planned, &answer, run->reports[job].audience, &problem)) {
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
    seen_warnings_free(&run->seen_warnings);
    uv_mutex_destroy(&run->lock);
    free(run->reports);
    return run->status;
}
