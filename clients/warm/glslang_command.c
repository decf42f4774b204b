#include "clients/warm/glslang_command.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/warm/glslang_abi.h"

#include <string.h>

enum {
    NO_STAGE = -1,
};

/* In the library's order. */
static const char *const stages[] = {"vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
                                     "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};

static const struct {
    const char *names[2];
    int rules;
    int options;
    int switches;
} plain_flags[] = {
    {{"-V"}, .rules = GLSLANG_SPIRV_RULES | GLSLANG_VULKAN_RULES},
    {{"-gVS"}, .rules = GLSLANG_DEBUG_INFO},
    {{"-r", "--relaxed-errors"}, .rules = GLSLANG_RELAXED_ERRORS},
    {{"-w", "--suppress-warnings"}, .rules = GLSLANG_NO_WARNINGS},
    {{"--ku", "--keep-uncalled"}, .rules = GLSLANG_KEEP_UNCALLED},
    {{"--hlsl-offsets"}, .rules = GLSLANG_HLSL_OFFSETS},
    {{"--enhanced-msgs"}, .rules = GLSLANG_ENHANCED_MESSAGES},
    {{"--error-column"}, .rules = GLSLANG_ERROR_COLUMN},
    {{"--amb", "--auto-map-bindings"}, .options = GLSLANG_MAP_BINDINGS},
    {{"--aml", "--auto-map-locations"}, .options = GLSLANG_MAP_LOCATIONS},
    {{"-R"}, .options = GLSLANG_RELAXED_VULKAN},
    {{"--nsf", "--no-storage-format"}, .switches = SWITCH_NO_STORAGE_FORMAT},
    {{"--nan-clamp"}, .switches = SWITCH_NAN_CLAMP},
    {{"--iy", "--invert-y"}, .switches = SWITCH_INVERT_Y},
};

static int stage_number(Span name)
{
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (span_equals(name, stages[i]))
            return (int)i;
    }
    return NO_STAGE;
}

/* From x.frag or x.frag.glsl. */
static int stage_of_file(Span path)
{
    size_t end = path.size - (path_ends_with(path.data, ".glsl") ? strlen(".glsl") : 0);
    size_t start = end;
    while (start > 0 && path.data[start - 1] != '.')
        start--;
    return stage_number((Span){path.data + start, end - start});
}

static bool read_plain_flag(const char *word, GlslangCommand *command)
{
    for (size_t i = 0; i < COUNT_OF(plain_flags); i++) {
        const char *const *names = plain_flags[i].names;
        if (strcmp(word, names[0]) == 0 || (names[1] && strcmp(word, names[1]) == 0)) {
            command->rules |= plain_flags[i].rules;
            command->options |= plain_flags[i].options;
            command->switches |= plain_flags[i].switches;
            return true;
        }
    }
    return false;
}

static bool read_target(const char *name, GlslangCommand *command)
{
    static const struct {
        const char *name;
        int spirv_minor;
    } targets[] = {{"vulkan1.0", 0}, {"vulkan1.1", 3}, {"vulkan1.2", 5}, {"vulkan1.3", 6}, {"vulkan1.4", 6}};
    for (int minor = 0; minor < (int)COUNT_OF(targets); minor++) {
        if (strcmp(name, targets[minor].name) == 0) {
            command->vulkan_version = VULKAN_VERSION(minor);
            command->spirv_version = SPIRV_VERSION(targets[minor].spirv_minor);
            return true;
        }
    }
    return false;
}

static bool read_joined_flag(const char *word, GlslangCommand *command)
{
    if (strlen(word) <= 2 || strchr(word, '\n'))
        return false;
    const char *value = word + 2;
    if (has_prefix(word, "-I")) {
        string_list_add(&command->include_folders, copy_string(value));
    } else if (has_prefix(word, "-D")) {
        int name_size = (int)strcspn(value, "=");
        bool has_value = value[name_size] == '=';
        buffer_printf(&command->preamble, "#define %.*s%s%s\n", name_size, value, has_value ? " " : "",
                      value + name_size + has_value);
        string_list_add(&command->processes, format_string("define-macro %s", value));
    } else if (has_prefix(word, "-P")) {
        buffer_printf(&command->preamble, "%s\n", value);
        string_list_add(&command->processes, format_string("preamble-text%s", value));
    } else {
        return false;
    }
    return true;
}

static bool read_flag_and_value(const char *flag, const char *value, GlslangCommand *command)
{
    if (strcmp(flag, "--target-env") == 0)
        return read_target(value, command);
    if (strcmp(flag, "-S") == 0)
        command->stage = stage_number(span_of(value));
    else if (strcmp(flag, "-e") == 0)
        command->entry_point = value;
    else if (strcmp(flag, "--source-entrypoint") == 0)
        command->source_entry_point = value;
    else
        return strcmp(flag, "-o") == 0;
    return true;
}

bool glslang_command_read(const HelperJob *job, GlslangCommand *command)
{
    Span shader = job->files[0].path;
    *command = (GlslangCommand){.stage = stage_of_file(shader)};
    for (size_t i = 0; i < job->argument_count; i++) {
        const char *word = job->arguments[i];
        if (span_equals(shader, word) || read_plain_flag(word, command) || read_joined_flag(word, command))
            continue;
        if (++i == job->argument_count || !read_flag_and_value(word, job->arguments[i], command))
            return false;
    }
    /* The program reads these two kinds of file as something other than GLSL. */
    return command->stage != NO_STAGE && command->vulkan_version && !command->preamble.failed &&
           !path_ends_with(shader.data, ".hlsl") && !path_ends_with(shader.data, ".conf");
}

void glslang_command_free(GlslangCommand *command)
{
    string_list_free(&command->include_folders);
    string_list_free(&command->processes);
    buffer_free(&command->preamble);
}
