/* spvopt report: optimizes one module, and writes a page about what became of its source. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "clients/compile/build_settings.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/optimize/plan.h"
#include "clients/optimize/single_input.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "opt/reports/census.h"
#include "protocol/answer/operations.h"
#include "protocol/answer_json.h"
#include "protocol/costs_json.h"
#include "spirv/grammar/grammar.h"

#include <string.h>
#include <uv.h>

typedef enum Side {
    SIDE_INPUT,  /* brings the source text, and its own costs */
    SIDE_OUTPUT, /* brings the variables. Its costs come with the answer, which knows where hoisted code came from */
} Side;

static const unsigned char page_style[] = {
#include "embedded/page.css.inc"
};

static const unsigned char page_script[] = {
#include "embedded/elements.js.inc"
#include "embedded/model.js.inc"
#include "embedded/overview.js.inc"
#include "embedded/source.js.inc"
#include "embedded/variables.js.inc"
/* This one runs the others. */
#include "embedded/page.js.inc"
};

typedef struct Conversion {
    Buffer *out;
    const char *name;
    Side side;
} Conversion;

static void write_source_file(Buffer *out, const CensusFile *file)
{
    json_open_object(out, NULL);
    json_write_text(out, "name", file->name);
    json_open_array(out, "text");
    for (uint32_t i = 0; i < file->text.count; i++)
        json_write_text_or_null(out, NULL, file->text.items[i]);
    json_close_array(out);
    json_close_object(out);
}

static void write_variable(Buffer *out, const CensusVariable *variable)
{
    json_open_object(out, NULL);
    json_write_text(out, "name", variable->name);
    json_write_text(out, "function", variable->function);
    json_write_text(out, "file", variable->file);
    json_write_count(out, "line", variable->line);
    json_write_bool(out, "isGlobal", variable->is_global);
    json_write_bool(out, "hasValue", variable->has_value);
    Buffer digits = {0};
    for (uint32_t i = 0; i < variable->lines.count; i++)
        buffer_printf(&digits, "%u", variable->lines.items[i]);
    json_write_buffer(out, "lines", &digits);
    json_close_object(out);
}

static void write_source(Buffer *out, const Census *census)
{
    json_open_array(out, "files");
    for (uint32_t i = 0; i < census->files.count; i++)
        write_source_file(out, &census->files.items[i]);
    json_close_array(out);
    json_write_costs(out, "costs", &census->costs);
}

static void write_variables(Buffer *out, const Census *census)
{
    json_open_array(out, "variables");
    for (uint32_t i = 0; i < census->variables.count; i++)
        write_variable(out, &census->variables.items[i]);
    json_close_array(out);
    json_write_bool(out, "variablesAreCut", census->variables_are_cut);
}

static void convert(void *context, const Census *census)
{
    const Conversion *conversion = context;
    Buffer *out = conversion->out;
    json_open_object(out, conversion->name);
    (conversion->side == SIDE_INPUT ? write_source : write_variables)(out, census);
    json_open_object(out, "opcodes");
    for (uint32_t op = 0; op < OPCODE_LIMIT; op++) {
        if (census->opcodes[op])
            json_write_count(out, opcode_name(op), census->opcodes[op]);
    }
    json_close_object(out);
    json_close_object(out);
}

/* Writes the member "before" or "after", which is null if the module cannot be taken apart. */
static void report_write_module(Buffer *data, Span module, Side side)
{
    Conversion conversion = {data, side == SIDE_INPUT ? "before" : "after", side};
    if (!take_census(module, convert, &conversion))
        json_write_text_or_null(data, conversion.name, NULL);
}

/* Only `<` can end a script element or change how it is parsed, and in JSON it can stand only inside a string. */
static void append_json_for_script(Buffer *out, const Buffer *json)
{
    out->failed |= json->failed;
    Span rest = buffer_span(json);
    for (const char *bracket; rest.size && (bracket = memchr(rest.data, '<', rest.size));) {
        size_t length = (size_t)(bracket - rest.data);
        buffer_append(out, (Span){rest.data, length});
        buffer_append_text(out, "\\u003c");
        rest = span_after(rest, length + 1);
    }
    buffer_append(out, rest);
}

/* The page is its data as JSON, inside page.css and the scripts.
 * Nothing from the module is ever markup: it reaches the page as JSON, and the script makes text nodes of it. */
static void report_render(Buffer *out, const Buffer *data)
{
    buffer_append_text(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                            "<meta http-equiv=\"Content-Security-Policy\" "
                            "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                            "<title>spvopt report</title>\n<style>\n");
    buffer_append(out, (Span){(const char *)page_style, sizeof page_style});
    buffer_append_text(out, "</style>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n"
                            "<script id=\"data\" type=\"application/json\">");
    append_json_for_script(out, data);
    buffer_append_text(out, "</script>\n<script>\n\"use strict\";\n");
    buffer_append(out, (Span){(const char *)page_script, sizeof page_script});
    buffer_append_text(out, "</script>\n</body>\n</html>\n");
}

typedef struct ReportArguments {
    PlannedJob job;
    SingleInput input;
} ReportArguments;

static bool check_job(CommandLine *line, Problem *problem)
{
    PlannedJob *job = &((ReportArguments *)line->arguments)->job;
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

static ExitStatus write_page(const PlannedJob *job, Audience audience, const Buffer *data)
{
    Buffer page = {0};
    report_render(&page, data);
    int status = page.failed ? UV_ENOMEM : write_file_for(job->output, buffer_span(&page), audience);
    buffer_free(&page);
    if (status < 0)
        print_error("cannot write %s: %s", job->output, uv_strerror(status));
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

static ExitStatus report(Optimizer *optimizer, const PlannedJob *job, Span input, Audience audience)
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
        status = write_page(job, audience, &data);
        buffer_free(&data);
    } else {
        print_error("%s: %s", job->input, answer.message);
    }
    answer_free(&answer);
    return status;
}

static int read_and_report(const CommandLine *line)
{
    ReportArguments *arguments = line->arguments;
    PlannedJob *job = &arguments->job;
    ExitStatus status = single_input_load(&arguments->input, job->input, job->output, &job->options);
    if (status != STATUS_DONE)
        return (int)status;
    Optimizer *optimizer = require_memory(optimizer_create(0));
    status = report(optimizer, job, buffer_span(&arguments->input.module), arguments->input.audience);
    optimizer_destroy(optimizer);
    return (int)status;
}

static void release_arguments(void *memory)
{
    single_input_free(&((ReportArguments *)memory)->input);
}

static const Flag flags[] = {
    {.heading = "Output"},
    {"-o", "PAGE", flag_text, offsetof(ReportArguments, job.output), .once = true,
     .help = "The HTML file, or - for stdout"},
    {.derive = add_optimize_options, .offset = offsetof(ReportArguments, job.options)},
    {.include = compiler_flags, .offset = offsetof(ReportArguments, input.compiler)},
    {0},
};

const Command report_command = {
    .name = "report",
    .summary = "Write an HTML page on what optimizing did to a module",
    .usage = "[options] IN -o PAGE",
    .description =
        "Writes an HTML page on what -O, or the given passes, did to the source of one module. IN may be that\n"
        "source itself. It works in its own process, and the optimizer's diagnostics go in the page.",
    .flags = flags,
    .size = sizeof(ReportArguments),
    .takes_operands = true,
    .check = check_job,
    .run = read_and_report,
    .release = release_arguments,
};
