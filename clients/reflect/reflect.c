/* spvopt reflect: prints the interface of one module. */
#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "clients/compile/build_settings.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/optimize/single_input.h"
#include "clients/output/diagnostic_text.h"
#include "clients/output/exit_status.h"
#include "clients/output/messages.h"
#include "protocol/answer/operations.h"
#include "protocol/reflection_json.h"

#include <stdio.h>
#include <uv.h>

typedef struct ReflectArguments {
    const char *path;
    SingleInput input;
    Options options;
} ReflectArguments;

static bool check_arguments(CommandLine *line, Problem *problem)
{
    ReflectArguments *arguments = line->arguments;
    Options *options = &arguments->options;
    if (line->operand_count != 1)
        return refuse(problem, "reflect takes one module; for many, use spvopt --json --reflection");
    arguments->path = line->operands[0];
    options->reflection = true;
    /* In this mode, a module that cannot be taken apart is an error that says why. */
    options->debug_info = DEBUG_INFO_LINES;
    if (!options->warnings)
        options->warnings = "all=off,unknown-spec-id=on";
    return optimizer_check_options(options, problem->text, sizeof problem->text);
}

static bool holds_objects(Span value)
{
    Span key, part;
    JsonCursor parts = json_enter(value);
    bool is_object = json_type(value) == JSON_OBJECT;
    while (is_object ? json_next_member(&parts, &key, &part) : json_next_element(&parts, &part)) {
        if (json_type(part) == JSON_OBJECT || span_starts_with(part, "[{"))
            return true;
    }
    return false;
}

/* A line for each variable and member, which suits both reading and diffing. */
static void append_indented(Buffer *out, Span value, int indent) // NOLINT(misc-no-recursion): a reflection nests 5 deep
{
    if (!holds_objects(value)) {
        buffer_append(out, value);
        return;
    }
    bool is_object = json_type(value) == JSON_OBJECT;
    const char *separator = is_object ? "{" : "[";
    Span key = span_of(""), part;
    JsonCursor parts = json_enter(value);
    while (is_object ? json_next_member(&parts, &key, &part) : json_next_element(&parts, &part)) {
        buffer_printf(out, "%s\n%*s%.*s%s", separator, indent + 2, "", (int)key.size, key.data, is_object ? ": " : "");
        append_indented(out, part, indent + 2);
        separator = ",";
    }
    buffer_printf(out, "\n%*s%s", indent, "", is_object ? "}" : "]");
}

static ExitStatus write_reflection(const ReflectArguments *arguments, const Reflection *reflection)
{
    Buffer json = {0}, text = {0};
    json_write_reflection(&json, NULL, reflection);
    if (!json.failed)
        append_indented(&text, buffer_span(&json), 0);
    buffer_append_text(&text, "\n");
    int status =
        json.failed || text.failed ? UV_ENOMEM : write_file_for("-", buffer_span(&text), arguments->input.audience);
    if (status < 0)
        print_error("cannot write to stdout: %s", uv_strerror(status));
    buffer_free(&json);
    buffer_free(&text);
    return status < 0 ? STATUS_USAGE_OR_IO : STATUS_DONE;
}

static void print_diagnostics(const char *input, Answer *answer)
{
    DiagnosticList list = {0};
    Buffer text = {0};
    Style style = style_choose(COLOR_AUTO, true);
    answer_take_diagnostics(answer, &list);
    for (size_t i = 0; i < list.count; i++)
        append_diagnostic(&text, &style, input, &list.items[i]);
    if (text.size > 0)
        (void)fwrite(text.data, 1, text.size, stderr);
    buffer_free(&text);
    diagnostics_free(&list);
}

static int read_and_reflect(const CommandLine *line)
{
    ReflectArguments *arguments = line->arguments;
    ExitStatus status = single_input_load(&arguments->input, arguments->path, NULL, &arguments->options);
    if (status != STATUS_DONE)
        return (int)status;
    Optimizer *optimizer = require_memory(optimizer_create(0));
    Answer answer = operation_to_answer(optimizer, OPERATION_OPTIMIZE, buffer_span(&arguments->input.module),
                                        &arguments->options, WITHOUT_EXTRAS);
    print_diagnostics(arguments->path, &answer);
    status = answer.reflection ? write_reflection(arguments, answer.reflection) : STATUS_REJECTED;
    answer_free(&answer);
    optimizer_destroy(optimizer);
    return (int)status;
}

static void release_arguments(void *memory)
{
    single_input_free(&((ReflectArguments *)memory)->input);
}

static const Flag flags[] = {
    {.derive = add_optimize_options, .offset = offsetof(ReflectArguments, options)},
    {.include = compiler_flags, .offset = offsetof(ReflectArguments, input.compiler)},
    {0},
};

const Command reflect_command = {
    .name = "reflect",
    .summary = "Print a module's bindings, layouts, inputs and outputs as JSON",
    .usage = "[options] IN",
    .description = "Prints the interface of one module as JSON, in the shape of spirv-cross --reflect. With passes or\n"
                   "--specialize, it describes what they would give. IN may be a source, or - for stdin.",
    .flags = flags,
    .size = sizeof(ReflectArguments),
    .takes_operands = true,
    .check = check_arguments,
    .run = read_and_reflect,
    .release = release_arguments,
};
