#include "clients/watch/watch_arguments.h"

#include "base/io/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum {
    MOST_PARALLELISM = 1024,
};

void print_watch_help(void)
{
    puts("Usage: spvopt watch [options] DIR\n"
         "\n"
         "Builds the shaders and *.spv files under DIR, and each again when it or an include changes. With a daemon\n"
         "it publishes each under its path in DIR. It runs until it is interrupted.\n"
         "\n"
         "Options:\n"
         "  -o DIR                        Write the modules here: x.frag becomes x.frag.spv\n"
         "  -j N                          Build N shaders at once (default: one for each CPU)\n"
         "  --json                        Print one JSON object for each build on stdout");
    puts(build_settings_help);
}

static bool read_argument(WatchArguments *arguments, CommandLine *line, Problem *problem)
{
    if (line->current[0] != '-') {
        if (arguments->folder)
            return refuse(problem, "watch takes one folder, and has '%s' and '%s'", arguments->folder, line->current);
        arguments->folder = line->current;
        return true;
    }
    if (command_line_has(line, "-o"))
        return (!arguments->output || refuse(problem, "-o is given twice")) &&
               command_line_text(line, "-o", &arguments->output, problem);
    if (command_line_has(line, "-j"))
        return command_line_count(line, "-j", MOST_PARALLELISM, &arguments->parallelism, problem);
    if (!command_line_is(line, "--json"))
        return build_settings_read_flag(&arguments->build, line, problem);
    arguments->json = true;
    return true;
}

bool watch_arguments_read(WatchArguments *arguments, char **argv, Problem *problem)
{
    *arguments = (WatchArguments){.parallelism = uv_available_parallelism()};
    for (CommandLine line = {.next = argv + 1}; command_line_next(&line);) {
        if (!read_argument(arguments, &line, problem))
            return false;
    }
    if (arguments->build.wants_help)
        return true;
    if (!arguments->folder)
        return refuse(problem, "watch needs a folder: spvopt watch DIR -o OUT, or with --connect to publish");
    if (!path_is_folder(arguments->folder))
        return refuse(problem, "cannot watch %s: %s", arguments->folder,
                      path_exists(arguments->folder) ? "it is not a folder" : "there is no such folder");
    const char *output = arguments->output;
    if (output && (!*output || path_is_stdout(output) || (path_exists(output) && !path_is_folder(output))))
        return refuse(problem, "-o must name a folder, not '%s'", output);
    arguments->root = path_canonical(arguments->folder);
    arguments->output_root = output ? path_canonical(output) : NULL;
    return build_settings_finish(&arguments->build, problem);
}

void watch_arguments_free(WatchArguments *arguments)
{
    build_settings_free(&arguments->build);
    free(arguments->root);
    free(arguments->output_root);
}
