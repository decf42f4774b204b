#include "clients/cli/arguments.h"

#include "clients/cli/flag_file.h"
#include "clients/cli/optimizer_flags.h"
#include "opt/optimize.h"
#include "protocol/memory.h"

#include <stdlib.h>

enum {
    MOST_PARALLELISM = 1024,
};

static bool read_path(CommandLine *line, const char *flag, const char **path, Problem *problem)
{
    if (*path)
        return refuse(problem, "%s is given twice", flag);
    return command_line_text(line, flag, path, problem) && (**path || refuse(problem, "%s needs a path", flag));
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
    if (command_line_has(line, "--connect"))
        return command_line_text(line, "--connect", &arguments->server, problem);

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
    else if (command_line_is(line, "--version"))
        arguments->action = ACTION_SHOW_VERSION;
    else if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        arguments->action = ACTION_SHOW_HELP;
    else
        return read_optimizer_flag(line, &arguments->options, &arguments->strings, problem);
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

static bool check_paths(Arguments *arguments, Problem *problem)
{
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

/* An empty address means no daemon, so that --connect= can override the environment. */
static bool choose_server(Arguments *arguments, Problem *problem)
{
    const char *origin = arguments->server ? "--connect" : "$SPVOPT_SERVER";
    bool must_stay_here = arguments->time_report || arguments->print_all;
    if (must_stay_here && arguments->server && *arguments->server)
        return refuse(problem, "%s watches this process, so it cannot be used with --connect",
                      arguments->time_report ? "--time-report" : "--print-all");
    if (!arguments->server && !must_stay_here)
        arguments->server = getenv("SPVOPT_SERVER");
    if (arguments->server && !*arguments->server)
        arguments->server = NULL;
    Problem cause;
    return !arguments->server || address_parse(arguments->server, &arguments->address, &cause) ||
           refuse(problem, "%s: %s", origin, cause.text);
}

bool arguments_read(Arguments *arguments, int argc, char **argv, Problem *problem)
{
    *arguments = (Arguments){.inputs = allocate((size_t)argc * sizeof(char *))};
    bool flags_ended = false;
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (flags_ended || line.current[0] != '-' || command_line_is(&line, "-"))
            arguments->inputs[arguments->input_count++] = line.current;
        else if (command_line_is(&line, "--"))
            flags_ended = true;
        else if (!(command_line_has(&line, "-Oconfig") ? read_flag_file : read_flag)(arguments, &line, problem))
            return false;
    }
    if (arguments->action != ACTION_OPTIMIZE)
        return true;
    return optimizer_check_options(&arguments->options, problem->text, sizeof problem->text) &&
           check_paths(arguments, problem) && choose_server(arguments, problem);
}

void arguments_free(Arguments *arguments)
{
    string_pool_free(&arguments->strings);
    free(arguments->inputs);
}
