#include "clients/optimize/arguments.h"

#include "base/allocate.h"
#include "clients/flags/flag_file.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/optimize/command_words.h"
#include "opt/optimize.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PARALLELISM = 1024,
};

static bool read_path(CommandLine *line, const char *flag, const char **path, Problem *problem)
{
    if (*path)
        return refuse(problem, "%s is given twice", flag);
    return command_line_text(line, flag, path, problem) && (**path || refuse(problem, "%s needs a path", flag));
}

/* `names` are the three choices, in their enum's order. */
static bool read_choice(CommandLine *line, const char *flag, const char *const names[3], unsigned *choice,
                        Problem *problem)
{
    const char *text = NULL;
    if (!command_line_text(line, flag, &text, problem))
        return false;
    for (*choice = 0; *choice < 3; ++*choice) {
        if (strcmp(text, names[*choice]) == 0)
            return true;
    }
    return refuse(problem, "%s must be one of %s|%s|%s, not '%s'", flag, names[0], names[1], names[2], text);
}

static bool read_format(CommandLine *line, LogSettings *log, Problem *problem)
{
    static const char *const names[] = {[FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_SARIF] = "sarif"};
    unsigned choice = 0;
    bool valid = read_choice(line, "--diagnostics-format", names, &choice, problem);
    log->format = (DiagnosticFormat)choice;
    return valid;
}

static bool read_color(CommandLine *line, LogSettings *log, Problem *problem)
{
    static const char *const names[] = {[COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never"};
    unsigned choice = 0;
    bool valid = read_choice(line, "--color", names, &choice, problem);
    log->color = (ColorChoice)choice;
    return valid;
}

static bool read_module_flag(Arguments *arguments, CommandLine *line, Problem *problem)
{
    bool chooses_debug_info = command_line_has(line, "--debug-info");
    arguments->has_strip_debug |= command_line_is(line, "--strip-debug");
    if (!read_optimizer_flag(line, &arguments->options, &arguments->strings, problem))
        return false;
    if (chooses_debug_info) {
        arguments->chose_debug_info = true;
        arguments->chosen_debug_info = arguments->options.debug_info;
    }
    return true;
}

static bool read_flag(Arguments *arguments, CommandLine *line, Problem *problem)
{
    if (command_line_has(line, "-o"))
        return read_path(line, "-o", &arguments->output, problem);
    if (command_line_has(line, "--jobs"))
        return read_path(line, "--jobs", &arguments->jobs_file, problem);
    if (command_line_has(line, "--symbols"))
        return read_path(line, "--symbols", &arguments->symbols, problem);
    if (command_line_has(line, "-j"))
        return command_line_count(line, "-j", MOST_PARALLELISM, &arguments->parallelism, problem);
    if (is_remote_flag(line))
        return read_remote_flag(&arguments->remote, line, problem);
    if (command_line_has(line, "--diagnostics-format"))
        return read_format(line, &arguments->log, problem);
    if (command_line_has(line, "--diagnostics-output"))
        return read_path(line, "--diagnostics-output", &arguments->log.path, problem);
    if (command_line_has(line, "--color"))
        return read_color(line, &arguments->log, problem);

    if (command_line_is(line, "--json"))
        arguments->json = true;
    else if (command_line_is(line, "--time-report"))
        arguments->time_report = true;
    else if (command_line_is(line, "--print-all"))
        arguments->print_all = true;
    else if (command_line_is(line, "--list-spirv-opt-flags"))
        arguments->action = ACTION_LIST_SPIRV_OPT_FLAGS;
    else if (command_line_is(line, "--list-passes"))
        arguments->action = ACTION_LIST_PASSES;
    else if (command_line_is(line, "--list-warnings"))
        arguments->action = ACTION_LIST_WARNINGS;
    else if (command_line_is(line, "--version"))
        arguments->action = ACTION_SHOW_VERSION;
    else if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        arguments->action = ACTION_SHOW_HELP;
    else
        return read_module_flag(arguments, line, problem);
    return true;
}

static bool read_flag_in_file(Arguments *arguments, CommandLine *line, Problem *problem)
{
    if (command_line_has(line, "-Oconfig"))
        return refuse(problem, "-Oconfig cannot be used inside such a file");
    if (line->current[0] != '-')
        return refuse(problem, "'%s' is not a flag; a comment starts with #", line->current);
    return read_flag(arguments, line, problem);
}

static bool read_flag_file(Arguments *arguments, CommandLine *outer, Problem *problem)
{
    const char *path = NULL;
    if (!read_path(outer, "-Oconfig", &path, problem))
        return false;
    FlagFile file;
    bool valid = flag_file_read(&file, path, &arguments->strings, problem);
    for (CommandLine line = {.next = file.words}; valid && command_line_next(&line);) {
        size_t number = file.line_numbers[line.next - 1 - file.words];
        Problem cause;
        valid = read_flag_in_file(arguments, &line, &cause) || refuse(problem, "%s:%zu: %s", path, number, cause.text);
    }
    flag_file_free(&file);
    return valid;
}

static bool check_options_apply(const Arguments *arguments, Problem *problem)
{
    for (size_t i = 0; option_at(i); i++) {
        const OptionInfo *option = option_at(i);
        if (!option_applies(option, arguments->operation) && option_is_set(&arguments->options, option))
            return refuse(problem, "%s takes no %s", operation_name(arguments->operation),
                          option->kind == OPTION_STEPS ? "presets or passes" : option->flag);
    }
    return true;
}

/* A repeated flag overrides itself, but between two flags the order would decide in silence whether symbols are lost.
 */
static bool check_debug_flags_agree(const Arguments *arguments, Problem *problem)
{
    static const char *const names[] = {
        [DEBUG_INFO_KEEP] = "keep", [DEBUG_INFO_LINES] = "lines", [DEBUG_INFO_SPLIT] = "split"};
    if (!arguments->has_strip_debug || !arguments->chose_debug_info || arguments->chosen_debug_info == DEBUG_INFO_STRIP)
        return true;
    return refuse(problem, "--strip-debug contradicts --debug-info=%s%s; give one of them",
                  names[arguments->chosen_debug_info],
                  arguments->chosen_debug_info == DEBUG_INFO_SPLIT ? ", which strips the output and keeps a twin" : "");
}

static bool check_paths_without_output(const Arguments *arguments, Problem *problem)
{
    const char *command = operation_name(arguments->operation);
    if (arguments->output || arguments->symbols)
        return refuse(problem, "%s writes no module, so it takes no %s", command,
                      arguments->output ? "-o" : "--symbols");
    if (arguments->jobs_file)
        return arguments->input_count == 0 ||
               refuse(problem, "--jobs names a file that lists the inputs, so give no others");
    return arguments->input_count > 0 || refuse(problem, "%s needs files or folders, or - for stdin", command);
}

static bool check_paths(Arguments *arguments, Problem *problem)
{
    if (arguments->operation != OPERATION_OPTIMIZE)
        return check_paths_without_output(arguments, problem);
    if (arguments->input_count > 0 && !check_input_is_no_command(arguments->inputs[0], arguments->output, problem))
        return false;
    if (arguments->jobs_file) {
        return (arguments->input_count == 0 && !arguments->output) ||
               refuse(problem, "--jobs names a file that lists the inputs and outputs, so give no others; "
                               "-j sets the number of threads");
    }
    if (arguments->input_count == 0 && !arguments->output)
        return refuse(problem, "no input is given; see spvopt --help");
    if (arguments->input_count == 0)
        arguments->inputs[arguments->input_count++] = "-"; /* as in spirv-opt */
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

bool arguments_read(Arguments *arguments, int argc, char **argv, Problem *problem)
{
    *arguments = (Arguments){.operation = operation_named(argv[1]), .inputs = allocate((size_t)argc * sizeof(char *))};
    bool flags_ended = false;
    char **words = argv + (arguments->operation == OPERATION_OPTIMIZE ? 1 : 2);
    for (CommandLine line = {.next = words}; command_line_next(&line);) {
        if (flags_ended || line.current[0] != '-' || command_line_is(&line, "-"))
            arguments->inputs[arguments->input_count++] = line.current;
        else if (command_line_is(&line, "--"))
            flags_ended = true;
        else if (!(command_line_has(&line, "-Oconfig") ? read_flag_file : read_flag)(arguments, &line, problem))
            return false;
    }
    if (arguments->action != ACTION_RUN)
        return true;
    return check_options_apply(arguments, problem) && check_debug_flags_agree(arguments, problem) &&
           optimizer_check_options(&arguments->options, problem->text, sizeof problem->text) &&
           check_paths(arguments, problem) && choose_server(arguments, problem) &&
           (arguments->remote.terms.timeout_ms == 0 ||
            check_timeout_has_daemon(&arguments->endpoint, "--timeout", problem));
}

void arguments_free(Arguments *arguments)
{
    string_list_free(&arguments->strings);
    endpoint_free(&arguments->endpoint);
    free(arguments->inputs);
}
