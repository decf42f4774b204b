#include "clients/optimize/run.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/link/retry.h"
#include "clients/output/messages.h"
#include "clients/symbols/twins.h"

#include <stdlib.h>

/* What a job has to say, kept until the jobs before it have spoken. */
struct JobReport {
    bool finished;
    DiagnosticList diagnostics;
    Audience audience; /* of the input, once that has been read */
    Buffer json;
    Buffer input; /* one that was compiled, or put back */
    DiagnosticList compiler_diagnostics;
};

static ExitStatus exit_status_for(const Answer *answer)
{
    switch (answer->code) {
    case RPC_OK:
        return answer->kind == RESULT_VERDICT && !answer->is_valid ? STATUS_REJECTED : STATUS_DONE;
    case RPC_LIMIT_PASSED:
        return error_is_timeout(answer) ? STATUS_RETRY : STATUS_REJECTED;
    case RPC_MODULE_REJECTED:
    case RPC_INTERNAL_ERROR:
        return STATUS_REJECTED;
    case RPC_BUSY:
    case RPC_WORKER_DIED:
        return STATUS_RETRY;
    case RPC_DAEMON_UNREACHABLE:
        return answer->had_wrong_scheme ? STATUS_USAGE_OR_IO : STATUS_RETRY;
    default:
        return STATUS_USAGE_OR_IO;
    }
}

void run_begin(Run *run, const RunPlan *plan, const Arguments *arguments)
{
    *run = (Run){
        .plan = plan,
        .json = arguments->json,
        .tracer = {.reports_time = arguments->time_report, .prints_all = arguments->print_all},
        .reports = allocate((plan->job_count + 1) * sizeof(JobReport)),
    };
    log_begin(&run->log, &arguments->log);
    if (uv_mutex_init(&run->lock) < 0)
        abort();
    /* A bar would be drawn across what the tracer prints. */
    progress_init(&run->progress, tracer_is_on(&run->tracer) ? 1 : plan->job_count);
    progress_show(&run->progress, 0, 0);
}

/* The input's name does not tell which of a file's jobs failed, since many may share it. */
static void name_failed_job(const RunPlan *plan, const PlannedJob *job, DiagnosticList *list)
{
    size_t end = list->count;
    while (end > 0 && list->items[end - 1].severity != SEVERITY_ERROR)
        end--;
    if (end == 0)
        return;
    char *message = job->output ? format_string("in the job for %s", job->output) : copy_string("in this job");
    Annotation note = diagnostics_annotation(list, span_of(message));
    note.file =
        region_copy_as_utf8(&list->memory, span_of(path_is_stdin(plan->jobs_file) ? "<stdin>" : plan->jobs_file));
    note.line = (uint32_t)job->line;
    diagnostics_add_note(list, &list->items[end - 1], note);
    free(message);
}

static void print_report(Run *run, size_t index)
{
    JobReport *report = &run->reports[index];
    const PlannedJob *job = &run->plan->jobs[index];
    DiagnosticList *list = &report->diagnostics;
    if (run->plan->jobs_file && !list->memory.failed) {
        drop_repeated_warnings(&run->seen_warnings, job->input, list);
        name_failed_job(run->plan, job, list);
    }
    if (list->memory.failed)
        out_of_memory();
    if (list->count > 0)
        run->log.audience = audience_in_common(run->log.audience, report->audience);
    if (list->count > 0 || report->json.size > 0)
        progress_hide(&run->progress);
    log_add(&run->log, job->input, list);
    if (!run->stdout_failed && !print_output(&report->json)) {
        run->stdout_failed = true;
        raise_status(&run->status, STATUS_USAGE_OR_IO);
    }
    diagnostics_free(list);
    buffer_free(&report->json);
}

/* One line of --json. */
static void describe_as_json(Buffer *out, const PlannedJob *job, const Answer *answer, const char *twin_path)
{
    Buffer line = {0};
    json_open_object(&line, NULL);
    json_write_text(&line, "input", job->input);
    json_write_text(&line, "output", job->output);
    if (answer->code == RPC_OK) {
        json_write_result_members(&line, answer);
        json_write_text(&line, "debugOutput", twin_path);
    } else {
        json_write_answer(&line, "error", answer);
    }
    json_close_object(&line);
    append_json_line(out, &line);
}

static void record(Run *run, size_t job, const Answer *answer)
{
    uv_mutex_lock(&run->lock);
    buffer_free(&run->reports[job].input);
    diagnostics_free(&run->reports[job].compiler_diagnostics);
    run->reports[job].finished = true;
    run->finished_count++;
    run->failed_count += exit_status_for(answer) != STATUS_DONE;
    raise_status(&run->status, exit_status_for(answer));

    while (run->printed_count < run->plan->job_count && run->reports[run->printed_count].finished)
        print_report(run, run->printed_count++);
    progress_show(&run->progress, run->finished_count, run->failed_count);
    uv_mutex_unlock(&run->lock);
}

bool run_read_input(Run *run, size_t job, Buffer *input)
{
    JobReport *report = &run->reports[job];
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

void run_take_compiled(Run *run, size_t job, CompilerResult *compiled, Audience audience)
{
    JobReport *report = &run->reports[job];
    report->input = buffer_take(&compiled->module);
    report->audience = audience;
    diagnostics_merge(&report->compiler_diagnostics, &compiled->diagnostics);
    if (!compiled->succeeded)
        run_finish_job(run, job, answer_error(RPC_MODULE_REJECTED, "the shader did not compile"));
}

void run_finish_job(Run *run, size_t job, Answer answer)
{
    const PlannedJob *planned = &run->plan->jobs[job];
    JobReport *report = &run->reports[job];
    Destination destination = {planned->output, run->plan->symbols, run->plan->makes_folders, report->audience};
    const char *twin_path = NULL;
    Problem problem;
    if (answer.code == RPC_OK && planned->output &&
        !store_module(&destination, &planned->options, &answer, &twin_path, &problem)) {
        answer_take_diagnostics(&answer, &report->diagnostics);
        answer_free(&answer);
        answer = answer_error(RPC_FILE_ERROR, "%s", problem.text);
    }
    diagnostics_merge(&report->compiler_diagnostics, &answer.diagnostics);
    diagnostics_merge(&answer.diagnostics, &report->compiler_diagnostics);
    if (run->json)
        describe_as_json(&report->json, planned, &answer, twin_path);
    answer_take_diagnostics(&answer, &report->diagnostics);
    record(run, job, &answer);
    answer_free(&answer);
}

void run_abandon(Run *run, Answer error)
{
    for (size_t job = 0; job < run->plan->job_count; job++) {
        if (run->reports[job].finished)
            continue;
        if (run->json)
            describe_as_json(&run->reports[job].json, &run->plan->jobs[job], &error, NULL);
        record(run, job, &error);
    }
    progress_hide(&run->progress);
    free(run->failure);
    run->failure = copy_string(error.message);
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
        raise_status(&run->status, STATUS_USAGE_OR_IO);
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
