#include "clients/compile/settings.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "clients/flags/optimizer_flags.h"
#include "clients/flags/remote_settings.h"
#include "opt/optimize.h"

#include <string.h>

enum {
    DEFAULT_COMPILE_TIMEOUT_MS = 10000,
};

const char build_settings_help[] =
    "  --compiler=TEMPLATE           glslang (the default), glslc, dxc (for *.hlsl), slang (for *.slang), or a "
    "command\n"
    "                                with {input} and {output}, and perhaps {stage}, {profile}, {target} and "
    "{options}\n"
    "  --compile-timeout=SECONDS     Stop a compiler that takes longer (default: 10)\n"
    "  -I DIR                        Look for includes here too\n"
    "  -D MACRO                      Define NAME or NAME=VALUE\n"
    "  --shaders=SUFFIX,...          Which files are shaders (default: *.spv, and those that name a stage, as x.frag)\n"
    "  --connect=ADDRESS             Optimize on this daemon, and publish there (default: $SPVOPT_SERVER)\n"
    "  --token-file=FILE             The daemon's token (default: $SPVOPT_TOKEN)\n"
    "  --tls-ca=FILE                 Trust these certificates\n"
    "  --channel=NAME                Publish in this channel\n"
    "  -h, --help                    Show this text\n"
    "\n"
    "It also takes the presets, passes, options and -W flags of spvopt --help. The default is -O.";

static bool read_value(CommandLine *line, const char *flag, const char **value, Problem *problem)
{
    return command_line_text(line, flag, value, problem) && (**value || refuse(problem, "%s needs a value", flag));
}

static bool add_suffixes(StringList *suffixes, const char *list, Problem *problem)
{
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        list += *list == '*';
        int length = (int)strcspn(list, ", *");
        if (length == 0 || list[length] == '*')
            return refuse(problem, "--shaders takes the ends of names, such as .fs,.vs");
        string_list_add(suffixes, format_string("%.*s", length, list));
        list += length;
    }
    return true;
}

bool build_settings_read_flag(BuildSettings *settings, CommandLine *line, Problem *problem)
{
    Compiler *compiler = &settings->compiler;
    const char *value = NULL;
    if (command_line_has(line, "--compiler"))
        return read_value(line, "--compiler", &value, problem) && compiler_choose(compiler, value, problem);
    if (command_line_has(line, "--compile-timeout"))
        return read_timeout(line, "--compile-timeout", &compiler->timeout_ms, problem);
    if (command_line_has(line, "-I"))
        return read_value(line, "-I", &value, problem) &&
               string_list_add(&compiler->include_folders, path_canonical(value));
    if (command_line_has(line, "-D"))
        return read_value(line, "-D", &value, problem) && string_list_add(&compiler->defines, copy_string(value));
    if (command_line_has(line, "--shaders"))
        return read_value(line, "--shaders", &value, problem) && add_suffixes(&compiler->suffixes, value, problem);
    if (is_connect_flag(line))
        return read_connect_flag(&settings->connect, line, problem);
    if (command_line_has(line, "--channel"))
        return read_value(line, "--channel", &settings->channel, problem);
    if (!command_line_is(line, "--help") && !command_line_is(line, "-h"))
        return read_optimizer_flag(line, &settings->options, &settings->strings, problem);
    settings->wants_help = true;
    return true;
}

bool build_settings_finish(BuildSettings *settings, Problem *problem)
{
    Options *options = &settings->options;
    if (!options->pipeline)
        options->pipeline = "O";
    settings->compiler.target_env = options->target_env;
    if (settings->compiler.timeout_ms == 0)
        settings->compiler.timeout_ms = DEFAULT_COMPILE_TIMEOUT_MS;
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
    string_list_free(&settings->strings);
}
