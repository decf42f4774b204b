#include "clients/report/report.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/flags/help.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/optimize/conflicts.h"
#include "clients/output/messages.h"
#include "clients/report/report_page.h"
#include "protocol/json.h"
#include "protocol/optimize_answer.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

typedef struct Request {
    Job job;
    StringList strings;
    bool wants_help;
} Request;

/* The flags of the main command that do not apply here. */
static bool check_flag_applies(const CommandLine *line, Problem *problem)
{
    static const struct {
        const char *flag;
        const char *reason;
    } refused[] = {
        {"--connect", "it works in its own process"},
        {"--jobs", "it works on one module"},
        {"-j", "it works on one module"},
        {"--symbols", "it writes no debug twin"},
        {"--json", "its only output is the page"},
        {"--print-all", "its only output is the page"},
        {"--time-report", "its only output is the page"},
        {"--diagnostics-format", "its diagnostics go in the page"},
        {"--diagnostics-output", "its diagnostics go in the page"},
        {"--color", "its diagnostics go in the page"},
        {"-Oconfig", "it reads no flag files"},
        {"--list-passes", "that is a command of its own"},
        {"--list-warnings", "that is a command of its own"},
        {"--list-spirv-opt-flags", "that is a command of its own"},
        {"--version", "that is a command of its own"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        if (command_line_has(line, refused[i].flag))
            return refuse(problem, "report takes no %s, since %s", refused[i].flag, refused[i].reason);
    }
    return true;
}

static bool read_argument(Request *request, CommandLine *line, Problem *problem)
{
    Job *job = &request->job;
    if (command_line_has(line, "-o"))
        return job->output ? refuse(problem, "-o is given twice")
                           : command_line_text(line, "-o", &job->output, problem);
    if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        request->wants_help = true;
    else if (line->current[0] == '-' && line->current[1])
        return check_flag_applies(line, problem) &&
               read_optimizer_flag(line, &job->options, &request->strings, problem);
    else if (job->input)
        return refuse(problem, "report takes one module");
    else
        job->input = line->current;
    return true;
}

static bool read_request(Request *request, char **argv, Problem *problem)
{
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (!read_argument(request, &line, problem))
            return false;
    }
    Job *job = &request->job;
    if (request->wants_help)
        return true;
    if (!job->input || !job->output)
        return refuse(problem, "report needs a module and a page: spvopt report IN -o report.html");
    if (!check_page_replaces_nothing(job, problem))
        return false;
    if (!job->options.pipeline)
        job->options.pipeline = "O";
    job->options.remarks = true;
    /* The code is the same either way, and the page is made from the debug info. */
    if (job->options.debug_info != DEBUG_INFO_LINES)
        job->options.debug_info = DEBUG_INFO_KEEP;
    return optimizer_check_options(&job->options, problem->text, sizeof problem->text);
}

/* The two sides are matched by file name, so the input's names must be mapped as the output's were. */
static cJSON *input_to_json(Optimizer *optimizer, Span input, const Options *options)
{
    Span module = input;
    if (options->source_prefix_map)
        module = optimizer_run(optimizer, module, &(Options){.source_prefix_map = options->source_prefix_map})->module;
    return report_module_to_json(module, SIDE_INPUT);
}

static ExitStatus write_page(const Job *job, const cJSON *data)
{
    Buffer page = {0};
    report_render(&page, data);
    int status = page.failed ? UV_ENOMEM : write_file_for(job->output, buffer_span(&page), audience_of(job->input));
    buffer_free(&page);
    if (status < 0)
        print_error("cannot write %s: %s", job->output, uv_strerror(status));
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

static ExitStatus report(Optimizer *optimizer, const Job *job, Span input)
{
    Answer answer = optimize_to_answer(optimizer, input, &job->options, WITHOUT_CODE_HASH);
    if (answer.code != RPC_OK)
        print_error("%s: %s", job->input, cJSON_GetStringValue(cJSON_GetObjectItem(answer.body, "message")));
    ExitStatus status = STATUS_REJECTED;
    if (answer.code == RPC_OK) {
        Span output = {(const char *)answer.module.data, answer.module.size};
        json_add_text(answer.body, "input", path_is_stdin(job->input) ? "<stdin>" : path_last_part(job->input));
        json_add_text(answer.body, "pipeline", job->options.pipeline);
        cJSON_AddItemToObject(answer.body, "after", report_module_to_json(output, SIDE_OUTPUT));
        cJSON_AddItemToObject(answer.body, "before", input_to_json(optimizer, input, &job->options));
        status = write_page(job, answer.body);
    }
    cJSON_Delete(answer.body);
    return status;
}

static ExitStatus read_and_report(const Job *job)
{
    Buffer input = {0};
    Optimizer *optimizer = optimizer_create(0);
    int io_status = optimizer ? read_file(job->input, &input) : UV_ENOMEM;
    if (io_status < 0)
        print_error("cannot read %s: %s", job->input, uv_strerror(io_status));
    ExitStatus status = io_status < 0 ? STATUS_USAGE_OR_IO : report(optimizer, job, buffer_span(&input));
    optimizer_destroy(optimizer);
    buffer_free(&input);
    return status;
}

ExitStatus report_command(char **argv)
{
    Request request = {0};
    Problem problem;
    ExitStatus status = STATUS_DONE;
    if (!read_request(&request, argv, &problem)) {
        print_error("%s", problem.text);
        status = STATUS_USAGE_OR_IO;
    } else if (request.wants_help) {
        print_help();
    } else {
        status = read_and_report(&request.job);
    }
    string_list_free(&request.strings);
    return status;
}
