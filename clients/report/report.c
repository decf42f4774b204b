/* spvopt report: optimizes one module, and writes a page about what became of its source. */
#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/optimize/plan.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "clients/report/report_page.h"
#include "protocol/answer/operations.h"
#include "protocol/answer_json.h"

#include <uv.h>

static bool check_job(CommandLine *line, Problem *problem)
{
    PlannedJob *job = line->arguments;
    job->input = line->operands[0];
    if (line->operand_count > 1)
        return refuse(problem, "report takes one module");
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
static void write_input(Buffer *data, Optimizer *optimizer, Span input, const Options *options)
{
    Span module = input;
    if (options->source_prefix_map)
        module = optimizer_run(optimizer, module, &(Options){.source_prefix_map = options->source_prefix_map})->module;
    report_write_module(data, module, SIDE_INPUT);
}

static ExitStatus write_page(const PlannedJob *job, const Buffer *data)
{
    Buffer page = {0};
    report_render(&page, data);
    int status = page.failed ? UV_ENOMEM : write_file_for(job->output, buffer_span(&page), audience_of(job->input));
    buffer_free(&page);
    if (status < 0)
        print_error("cannot write %s: %s", job->output, uv_strerror(status));
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

static ExitStatus report(Optimizer *optimizer, const PlannedJob *job, Span input)
{
    Answer answer = operation_to_answer(optimizer, OPERATION_OPTIMIZE, input, &job->options, WITHOUT_EXTRAS);
    ExitStatus status = STATUS_REJECTED;
    if (answer.code == RPC_OK) {
        Buffer data = {0};
        json_open_object(&data, NULL);
        json_write_result_members(&data, &answer);
        json_write_text(&data, "input", path_is_stdin(job->input) ? "<stdin>" : path_last_part(job->input));
        json_write_text(&data, "pipeline", job->options.pipeline);
        report_write_module(&data, answer.module, SIDE_OUTPUT);
        write_input(&data, optimizer, input, &job->options);
        json_close_object(&data);
        status = write_page(job, &data);
        buffer_free(&data);
    } else {
        print_error("%s: %s", job->input, answer.message);
    }
    answer_free(&answer);
    return status;
}

static int read_and_report(const CommandLine *line)
{
    const PlannedJob *job = line->arguments;
    Buffer input = {0};
    Optimizer *optimizer = optimizer_create(0);
    int io_status = optimizer ? read_file(job->input, &input) : UV_ENOMEM;
    if (io_status < 0)
        print_error("cannot read %s: %s", job->input, uv_strerror(io_status));
    ExitStatus status = io_status < 0 ? STATUS_USAGE_OR_IO : report(optimizer, job, buffer_span(&input));
    optimizer_destroy(optimizer);
    buffer_free(&input);
    return (int)status;
}

static const Flag flags[] = {
    {.heading = "Output"},
    {"-o", "PAGE", flag_text, offsetof(PlannedJob, output), .once = true, .help = "The HTML file, or - for stdout"},
    {.derive = add_optimize_options, .offset = offsetof(PlannedJob, options)},
    {0},
};

const Command report_command = {
    .name = "report",
    .summary = "Write an HTML page on what optimizing did to a module",
    .usage = "[options] IN -o PAGE",
    .description =
        "Writes an HTML page on what -O, or the given passes, did to the source of one module. It works in its own\n"
        "process, and its diagnostics go in the page.",
    .flags = flags,
    .size = sizeof(PlannedJob),
    .takes_operands = true,
    .check = check_job,
    .run = read_and_report,
};
