#include "clients/cli/arguments.h"

#include "opt/optimize.h"
#include "protocol/command_line.h"
#include "protocol/memory.h"

#include <stdlib.h>

enum {
    MOST_PARALLELISM = 1024,
};

static void add_steps(Arguments *arguments, const char *steps)
{
    if (!*steps)
        return;
    char *earlier = arguments->pipeline;
    arguments->pipeline = earlier ? format_string("%s,%s", earlier, steps) : copy_string(steps);
    arguments->options.pipeline = arguments->pipeline;
    free(earlier);
}

static bool read_option(Arguments *arguments, const OptionInfo *option, CommandLine *line, Problem *problem)
{
    if (option->kind == OPTION_BOOLEAN) {
        option_set_boolean(&arguments->options, option, true);
        return command_line_is(line, option->flag) || refuse(problem, "%s takes no value", option->flag);
    }
    const char *text = NULL;
    if (!command_line_text(line, option->flag, &text, problem))
        return false;
    if (option->kind == OPTION_STEPS) {
        add_steps(arguments, text);
        return true;
    }
    return option_set_text(&arguments->options, option, text) ||
           refuse(problem, "%s must be one of %s, not '%s'", option->flag, option->value, text);
}

static bool read_optimizer_flag(Arguments *arguments, CommandLine *line, Problem *problem)
{
    for (size_t i = 0; step_flag_at(i); i++) {
        if (command_line_is(line, step_flag_at(i)->flag)) {
            add_steps(arguments, step_flag_at(i)->steps);
            return true;
        }
    }
    for (size_t i = 0; option_at(i); i++) {
        if (command_line_has(line, option_at(i)->flag))
            return read_option(arguments, option_at(i), line, problem);
    }
    return refuse(problem, "unknown option '%s'; see spvopt --help", line->current);
}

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
    if (command_line_has(line, "-j"))
        return command_line_count(line, "-j", MOST_PARALLELISM, &arguments->parallelism, problem);
    if (command_line_has(line, "--connect"))
        return command_line_text(line, "--connect", &arguments->server, problem);

    if (command_line_is(line, "--json"))
        arguments->json = true;
    else if (command_line_is(line, "--list-passes"))
        arguments->action = ACTION_LIST_PASSES;
    else if (command_line_is(line, "--version"))
        arguments->action = ACTION_SHOW_VERSION;
    else if (command_line_is(line, "--help") || command_line_is(line, "-h"))
        arguments->action = ACTION_SHOW_HELP;
    else
        return read_optimizer_flag(arguments, line, problem);
    return true;
}

static bool check_paths(const Arguments *arguments, Problem *problem)
{
    if (arguments->jobs_file) {
        return (arguments->input_count == 0 && !arguments->output) ||
               refuse(problem, "--jobs names a file that lists the inputs and outputs, so give no others; "
                               "-j sets the number of threads");
    }
    if (arguments->input_count == 0)
        return refuse(problem, "no input is given; see spvopt --help");
    return arguments->output || refuse(problem, "no output is given: add -o FILE, -o FOLDER/, or -o - for stdout");
}

/* An empty address means no daemon, so that --connect= can override the environment. */
static bool choose_server(Arguments *arguments, Problem *problem)
{
    const char *origin = arguments->server ? "--connect" : "$SPVOPT_SERVER";
    if (!arguments->server)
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
        else if (!read_flag(arguments, &line, problem))
            return false;
    }
    if (arguments->action != ACTION_OPTIMIZE)
        return true;
    return optimizer_check_options(&arguments->options, problem->text, sizeof problem->text) &&
           check_paths(arguments, problem) && choose_server(arguments, problem);
}

void arguments_free(Arguments *arguments)
{
    free(arguments->pipeline);
    free(arguments->inputs);
}
