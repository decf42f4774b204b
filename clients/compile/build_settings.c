#include "clients/compile/build_settings.h"

#include "base/allocate.h"
#include "base/flags/command_line.h"
#include "base/io/files.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/flags/remote_settings.h"
#include "opt/optimize.h"

#include <string.h>

#define FIELD(name) offsetof(BuildSettings, name)

static bool read_compiler(const GivenFlag *given)
{
    return compiler_choose(given->field, given->text, given->problem);
}

static bool add_folder(const GivenFlag *given)
{
    return string_list_add(given->field, path_absolute(given->text)) != NULL;
}

static bool add_define(const GivenFlag *given)
{
    return string_list_add(given->field, copy_string(given->text)) != NULL;
}

static bool add_suffixes(const GivenFlag *given)
{
    for (const char *list = given->text + strspn(given->text, ", "); *list; list += strspn(list, ", ")) {
        list += *list == '*';
        int length = (int)strcspn(list, ", *");
        if (length == 0 || list[length] == '*')
            return refuse(given->problem, "--shaders takes the ends of names, such as .fs,.vs");
        string_list_add(given->field, format_string("%.*s", length, list));
        list += length;
    }
    return true;
}

const Flag compiler_flags[] = {
    {.heading = "Compiling"},
    {"--compiler", "TEMPLATE", read_compiler, .once = true,
     .help = "glslang, glslc, dxc, slang, or a command with {input} and {output} (default: by language)"},
    {"--compile-timeout", "SECONDS", flag_timeout, offsetof(Compiler, timeout_ms), .initial = "10",
     .help = "Stop a compiler that takes longer, and fail that build"},
    {"-I", "DIR", add_folder, offsetof(Compiler, include_folders), .help = "Look for includes here too"},
    {"-D", "MACRO", add_define, offsetof(Compiler, defines), .help = "Define NAME or NAME=VALUE"},
    {0},
};

const Flag build_flags[] = {
    {.include = compiler_flags, .offset = FIELD(compiler)},
    {"--shaders", "SUFFIX,...", add_suffixes, FIELD(compiler.suffixes),
     .help = "Which files are shaders (default: *.spv, and those that name a stage, as x.frag)"},
    {.include = connect_flags, .offset = FIELD(connect)},
    {"--channel", "NAME", flag_text, FIELD(channel), .help = "Publish in this channel"},
    {.derive = add_optimize_options, .offset = FIELD(options)},
    {0},
};

OptionOverrides option_overrides(const CommandLine *line, const Options *given, const Compiler *compiler)
{
    return (OptionOverrides){*given, command_line_given(line, "--debug-info") != NULL, compiler->defines};
}

bool build_settings_finish(const CommandLine *line, BuildSettings *settings, Problem *problem)
{
    Options *options = &settings->options;
    settings->overrides = option_overrides(line, options, &settings->compiler);
    if (!options->pipeline)
        options->pipeline = "O";
    settings->compiler.target_env = options->target_env;
    if (!optimizer_check_options(options, problem->text, sizeof problem->text))
        return false;
    return connect_flags_resolve(&settings->connect, &settings->endpoint, problem) &&
           (!settings->channel || settings->endpoint.text ||
            refuse(problem, "--channel is for publishing, which needs a daemon: add --connect"));
}

void build_settings_free(BuildSettings *settings)
{
    compiler_free(&settings->compiler);
    endpoint_free(&settings->endpoint);
}
