/* spvopt: the table of its commands. */
#include "base/flags/command_line.h"
#include "base/io/audience.h"
#include "base/os/interruption.h"
#include "base/os/process.h"
#include "clients/bazel/persistent_worker.h"
#include "clients/flags/flag_file.h"
#include "clients/output/messages.h"
#include "clients/warm/helper_main.h"
#include "opt/optimize.h"

#include <stdio.h>

static void print_version(const CommandLine *line)
{
    printf("%s %s (build %s)\n", line->program->name, optimizer_version(), optimizer_build_id());
}

static void print_help_on_operand(const CommandLine *line)
{
    print_help(line->program, program_command(line->program, line->operands[0]));
}

static bool ask_for_help(CommandLine *line, Problem *problem)
{
    (void)problem;
    line->show = print_help_on_operand;
    return true;
}

static const Command help_command = {
    .name = "help",
    .summary = "Show the usage and the flags of a command",
    .usage = "[COMMAND]",
    .description = "Prints what the command's --help does.",
    .flags = (const Flag[]){{0}},
    .takes_operands = true,
    .check = ask_for_help,
};

/* Each is defined beside its code. */
extern const Command optimize_command, validate_command, lint_command, report_command, reflect_command,
    symbolize_command, status_command, stop_command, build_command, watch_command, lsp_command;

static const Command *const commands[] = {
    &optimize_command,  &validate_command, &lint_command, &report_command, &reflect_command,
    &symbolize_command, &status_command,   &stop_command, &build_command,  &watch_command,
    &lsp_command,       &help_command,     NULL,
};

/* For a flag that main() acts on before parsing, and that can thus reach the parser only from a file. */
static bool refuse_in_file(const GivenFlag *given)
{
    return refuse(given->problem, "%s cannot be used inside such a file", given->flag->name);
}

static const Flag common_flags[] = {
    {.heading = "Every command"},
    {"@", "FILE", .form = VALUE_JOINED, .help = "Take more arguments from a response file"},
    {"--flagfile", "FILE", refuse_in_file, .help = "The same, with one argument a line and no quoting"},
    {"--persistent_worker", NULL, refuse_in_file, .help = "Serve Bazel's JSON work requests on stdin and stdout"},
    {"--version", .show = print_version, .help = "Show the version and the build id"},
    {.include = help_flags},
    {0},
};

static const Program spvopt = {"spvopt", commands, common_flags,
                               "0 done; 1 an input was rejected; 2 usage or I/O error; 3 worth retrying."};

static int usage_error(const Problem *problem)
{
    print_error("%s", problem->text);
    return STATUS_USAGE_OR_IO;
}

static int run_command(char **words)
{
    CommandLine line;
    Problem problem;
    int status = command_line_read(&line, &spvopt, words, &problem) ? command_line_run(&line) : usage_error(&problem);
    command_line_free(&line);
    return status;
}

int main(int argc, char **argv)
{
    argv = os_begin_program(argv);
    if (is_compiler_helper(argv))
        compiler_helper_main(argv);
    audience_begin();
    interruption_begin();
    if (is_bazel_worker(argv))
        return (int)bazel_worker_command(argv);

    StringList words = {0};
    Problem problem;
    bool is_expanded = expand_response_files(&words, argc > 0 ? argv + 1 : argv, &problem);
    int status = is_expanded ? run_command(words.strings) : usage_error(&problem);
    string_list_free(&words);
    return status;
}
