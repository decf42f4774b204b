#include "clients/watch/watch_arguments.h"

#include "base/io/files.h"

#include <stdlib.h>
#include <uv.h>

#define FIELD(name) offsetof(WatchArguments, name)

const Flag watch_flags[] = {
    {.heading = "Watching"},
    {"-o", "DIR", flag_text, FIELD(output), .once = true, .help = "Write the modules here: x.frag becomes x.frag.spv"},
    {"-j", "N", flag_number, FIELD(parallelism), .least = 1, .most = 1024,
     .help = "Build N shaders at once (default: one for each CPU)"},
    {"--json", NULL, flag_switch, FIELD(json), .help = "Print one JSON object for each build on stdout"},
    {.include = build_flags, .offset = FIELD(build)},
    {0},
};

bool watch_arguments_check(CommandLine *line, Problem *problem)
{
    WatchArguments *arguments = line->arguments;
    arguments->folder = line->operands[0];
    if (arguments->parallelism == 0)
        arguments->parallelism = uv_available_parallelism();
    if (line->operand_count > 1)
        return refuse(problem, "watch takes one folder, and has '%s' and '%s'", arguments->folder, line->operands[1]);
    if (!arguments->folder)
        return refuse(problem, "watch needs a folder: spvopt watch DIR -o OUT, or with --connect to publish");
    if (!path_is_folder(arguments->folder))
        return refuse(problem, "cannot watch %s: %s", arguments->folder,
                      path_exists(arguments->folder) ? "it is not a folder" : "there is no such folder");
    const char *output = arguments->output;
    if (output && (path_is_stdout(output) || (path_exists(output) && !path_is_folder(output))))
        return refuse(problem, "-o must name a folder, not '%s'", output);
    arguments->root = path_absolute(arguments->folder);
    return build_settings_finish(&arguments->build, problem);
}

void watch_arguments_free(void *arguments)
{
    WatchArguments *watch = arguments;
    build_settings_free(&watch->build);
    free(watch->root);
}
