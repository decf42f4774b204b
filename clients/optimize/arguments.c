#include "clients/optimize/arguments.h"

#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "base/spelling.h"
#include "clients/compile/build_settings.h"
#include "clients/flags/flag_file.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/flags/spirv_opt_flags.h"
#include "opt/optimize.h"
#include "protocol/answer/diagnostics.h"

#include <stdio.h>
#include <string.h>

enum {
    NAME_WIDTH = 30,
};

#define FIELD(name) offsetof(Arguments, name)

static void print_settings(size_t pass)
{
    uint32_t initial = 0;
    size_t count = 0;
    for (const char *name; (name = optimizer_describe_setting(pass, count, &initial)); count++)
        printf("%s%s=%u", count > 0 ? "," : " {", name, initial);
    puts(count > 0 ? "}" : "");
}

static void print_passes(const CommandLine *line)
{
    (void)line;
    PassDescription step;
    for (size_t i = 0; optimizer_describe_pass(i, &step); i++) {
        printf("%-*s  %s", NAME_WIDTH, step.name, step.summary);
        print_settings(i);
    }
    for (size_t i = 0; optimizer_describe_preset(i, &step); i++)
        printf("%-*s  Preset: %s\n", NAME_WIDTH, step.name, step.summary);
}

static void print_warnings(const CommandLine *line)
{
    (void)line;
    CodeDescription code;
    for (size_t i = 0; optimizer_describe_code(i, &code); i++)
        printf("%-*s  %-7s  %s\n", NAME_WIDTH, code.code, severity_name(code.severity), code.summary);
}

static void print_spirv_opt_flags(const CommandLine *line)
{
    (void)line;
    static const char *const status_names[] = {
        [FLAG_NATIVE] = "native",
        [FLAG_MAPPED] = "mapped",
        [FLAG_IMPLIED] = "implied",
        [FLAG_REFUSED] = "refused",
    };
    for (size_t i = 0; spirv_opt_flag_at(i); i++) {
        const SpirvOptFlag *flag = spirv_opt_flag_at(i);
        printf("%-44s %s", flag->flag, status_names[flag->status]);
        if (flag->steps)
            printf(" --passes=%s", flag->steps);
        if (flag->option)
            printf(" %s", flag->option);
        puts("");
    }
}

static bool read_flag_in_file(CommandLine *line, char ***words, Problem *problem)
{
    if (has_prefix(**words, "-Oconfig"))
        return refuse(problem, "-Oconfig cannot be used inside such a file");
    if ((**words)[0] != '-')
        return refuse(problem, "'%s' is not a flag; a comment starts with #", **words);
    return command_line_read_flag(line, words, problem);
}

static bool read_flag_file(const GivenFlag *given)
{
    FlagFile file;
    bool valid = flag_file_read(&file, given->text, SYNTAX_CONFIG, given->problem);
    for (char **words = file.words.strings; valid && *words;) {
        size_t number = file.line_numbers[words - file.words.strings];
        Problem cause;
        valid = read_flag_in_file(given->line, &words, &cause) ||
                refuse(given->problem, "%s:%zu: %s", given->text, number, cause.text);
    }
    /* The arguments point into the words. */
    while (file.words.count > 0)
        string_list_add(&given->line->strings, file.words.strings[--file.words.count]);
    flag_file_free(&file);
    return valid;
}

static const Flag run_flags[] = {
    {.include = log_flags, .offset = FIELD(log)},
    {"--list-warnings", .show = print_warnings, .help = "Show each code whose level can be set, with its default"},

    {.heading = "Running"},
    {"--jobs", "FILE", flag_text, FIELD(jobs_file), .once = true,
     .help = "Take the jobs from a file, which has one JSON object a line"},
    {"-Oconfig", "FILE", read_flag_file, .help = "Take more flags from a file"},
    {"-j", "N", flag_number, FIELD(parallelism), .least = 1, .most = 1024,
     .help = "Work on N modules at once (default: one for each CPU)"},
    {"--json", NULL, flag_switch, FIELD(json), .help = "Print one JSON object for each input on stdout"},
    {"--time-report", NULL, flag_switch, FIELD(time_report), .help = "Print the time that each stage takes on stderr"},
    {"--print-all", NULL, flag_switch, FIELD(print_all),
     .help = "Print the module before each pass and after the last on stderr"},

    {.include = remote_flags, .offset = FIELD(remote)},
    {0},
};

const Flag optimize_flags[] = {
    {.heading = "Output"},
    {"-o", "OUT", flag_text, FIELD(output), .once = true, .help = "A file, a folder as DIR/, or - for stdout"},
    {"--symbols", "DIR", flag_text, FIELD(symbols), .once = true,
     .help = "Put debug twins in this folder, instead of beside their modules"},
    {.derive = add_optimize_options, .offset = FIELD(options)},
    {.include = compiler_flags, .offset = FIELD(compiler)},
    {.include = run_flags},
    {.heading = "Lists"},
    {"--list-passes", .show = print_passes, .help = "Show the passes with their settings, and the presets"},
    {"--list-spirv-opt-flags", .show = print_spirv_opt_flags, .help = "Show what becomes of each flag of spirv-opt"},
    {0},
};

const Flag validate_flags[] = {{.derive = add_validate_options, .offset = FIELD(options)}, {.include = run_flags}, {0}};
const Flag lint_flags[] = {{.derive = add_lint_options, .offset = FIELD(options)},
                           {.include = compiler_flags, .offset = FIELD(compiler)},
                           {.include = run_flags},
                           {0}};

/* A repeated flag overrides itself, but between these two the order would decide in silence whether symbols are lost.
 */
static bool check_debug_flags_agree(const CommandLine *line, Problem *problem)
{
    const char *mode = command_line_given(line, "--debug-info");
    if (!mode || !command_line_given(line, "--strip-debug") || span_equals_in_any_case(span_of(mode), "strip"))
        return true;
    return refuse(problem, "--strip-debug contradicts --debug-info=%s%s; give one of them", mode,
                  strcmp(mode, "split") == 0 ? ", which strips the output and keeps a twin" : "");
}

/* Optimizing has no command word, so a command that is misspelt or out of place reads as the first input. */
static bool check_input_is_no_command(const Program *program, const char *input, bool has_output, Problem *problem)
{
    if (path_is_stdin(input) || path_exists(input))
        return true;
    Suggestion suggestion = {.typed = span_of(input)};
    for (size_t i = 1; program->commands[i]; i++)
        suggestion_consider(&suggestion, span_of(program->commands[i]->name));
    suggestion_consider(&suggestion, span_of("optimize"));
    if (!suggestion.best.data)
        return has_output || refuse(problem, "'%s' is neither a file nor a command; see spvopt --help", input);
    if (span_equals(suggestion.best, "optimize"))
        return refuse(problem, "'%s' is not a file, and optimizing needs no command: spvopt -O IN -o OUT", input);
    if (span_equals(suggestion.best, input))
        return refuse(problem, "the command must come before the options: spvopt %s ...", input);
    return refuse(problem, "'%s' is neither a file nor a command; did you mean spvopt %s?", input,
                  suggestion.best.data);
}

static bool check_paths(const CommandLine *line, Arguments *arguments, Problem *problem)
{
    static const char *standard_input[] = {"-"};
    const char *command = line->command->name;
    if (!command && arguments->input_count > 0 &&
        !check_input_is_no_command(line->program, arguments->inputs[0], arguments->output, problem))
        return false;
    if (arguments->jobs_file) {
        return (arguments->input_count == 0 && !arguments->output) ||
               refuse(problem,
                      "--jobs names a file that lists the inputs%s, so give no others; "
                      "-j sets the number of threads",
                      command ? "" : " and outputs");
    }
    if (command)
        return arguments->input_count > 0 || refuse(problem, "%s needs files or folders, or - for stdin", command);
    if (arguments->input_count == 0 && !arguments->output)
        return refuse(problem, "no input is given; see spvopt --help");
    if (arguments->input_count == 0) {
        arguments->inputs = standard_input; /* as in spirv-opt */
        arguments->input_count = 1;
    }
    if (arguments->symbols && arguments->options.debug_info != DEBUG_INFO_SPLIT)
        return refuse(problem, "--symbols is the folder for debug twins, which only --debug-info=split gives");
    return arguments->output || refuse(problem, "no output is given: add -o FILE, -o FOLDER/, or -o - for stdout");
}

static bool choose_server(Arguments *arguments, Problem *problem)
{
    const ConnectFlags *flags = &arguments->remote.connect;
    if (!arguments->time_report && !arguments->print_all)
        return connect_flags_resolve(flags, &arguments->endpoint, problem);
    return !flags->address || !*flags->address ||
           refuse(problem, "%s watches this process, so it cannot be used with --connect",
                  arguments->time_report ? "--time-report" : "--print-all");
}

/* Optimizing has no command word, as in spirv-opt. */
static Operation operation_named(const char *word)
{
    Operation operation = 0;
    while (operation < OPERATION_OPTIMIZE && !(word && strcmp(word, operation_name(operation)) == 0))
        operation++;
    return operation;
}

bool arguments_check(CommandLine *line, Problem *problem)
{
    Arguments *arguments = line->arguments;
    arguments->operation = operation_named(line->command->name);
    arguments->inputs = line->operands;
    arguments->input_count = line->operand_count;
    arguments->remote.has_retries = command_line_given(line, "--retries") != NULL;
    return check_debug_flags_agree(line, problem) &&
           optimizer_check_options(&arguments->options, problem->text, sizeof problem->text) &&
           check_paths(line, arguments, problem) && choose_server(arguments, problem) &&
           (arguments->remote.terms.timeout_ms == 0 ||
            check_timeout_has_daemon(&arguments->endpoint, "--timeout", problem));
}

void arguments_free(void *arguments)
{
    compiler_free(&((Arguments *)arguments)->compiler);
    endpoint_free(&((Arguments *)arguments)->endpoint);
}
