#include "clients/compile/command.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/compile/lexer.h"
#include "clients/compile/stages.h"
#include "clients/flags/flag_file.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SHADER_MODEL "6_6"

/* Each asks for all the debug info there is, and leaves optimizing to us. */
static const struct {
    const char *program;
    const char *arguments;
    const char *debug_flag; /* the one of them that is left out when no debug info is wanted */
} built_in[] = {
    /* Debian 12 has glslang under this name only, and newer versions keep it. */
    [COMPILER_GLSLANG] = {"glslangValidator", "-V -gVS --target-env {target} {options} {input} -o {output}", "-gVS"},
    [COMPILER_GLSLC] = {"glslc", "-g --target-env={target} -fshader-stage={stage} {options} {input} -o {output}", "-g"},
    /* With -fcgl, DXC stops before its own copy of spirv-opt, and what it writes is not valid yet. */
    [COMPILER_DXC] = {"dxc",
                      "-spirv -fcgl -Vd -fspv-debug=vulkan-with-source -fspv-target-env={target} -T {profile} "
                      "{options} {input} -Fo {output}",
                      "-fspv-debug=vulkan-with-source"},
    [COMPILER_SLANG] = {"slangc", "-target spirv -profile {spirv} -O0 -g2 {options} {input} {entry} -o {output}",
                        "-g2"},
};

static const char *const placeholders[] = {"{input}", "{output}", "{stage}", "{profile}", "{target}", "{spirv}"};

typedef struct CommandWriter {
    const CompileRequest *request;
    CompilerFiles files;
    CompilerKind kind;
    const char *language;
    const ShaderStage *stage; /* or NULL */
    const SourceFile *shader;
    StringList *words;
} CommandWriter;

const char *compiler_program(const Compiler *compiler, const char *language)
{
    CompilerKind kind = compiler_kind(compiler, language);
    return kind == COMPILER_TEMPLATE ? compiler->words.strings[0] : built_in[kind].program;
}

const char *compiler_arguments(CompilerKind kind)
{
    return built_in[kind].arguments;
}

/* The index of the placeholder that `text` starts with, or their count. */
static size_t placeholder_at(const char *text)
{
    size_t index = 0;
    while (index < COUNT_OF(placeholders) && !has_prefix(text, placeholders[index]))
        index++;
    return index;
}

bool check_placeholders(const char *word, Problem *problem)
{
    if (strcmp(word, "{options}") == 0 || strcmp(word, "{entry}") == 0)
        return true;
    for (const char *brace = strchr(word, '{'); brace; brace = strchr(brace + 1, '{')) {
        size_t length = strspn(brace + 1, "abcdefghijklmnopqrstuvwxyz");
        if (length > 0 && brace[length + 1] == '}' && placeholder_at(brace) == COUNT_OF(placeholders))
            return refuse(problem,
                          "--compiler cannot fill in %.*s; it knows {input}, {output}, {stage}, {profile}, "
                          "{target}, {spirv} and, as words of their own, {options} and {entry}",
                          (int)length + 2, brace);
    }
    return true;
}

const char *include_folder_in(const StringList *words, size_t index)
{
    const char *word = words->strings[index];
    if (index > 0 && strcmp(words->strings[index - 1], "-I") == 0)
        return word;
    return strncmp(word, "-I", 2) == 0 ? word + 2 : "";
}

/* `values` are in the order of `placeholders`. They are not searched, so a file's name may hold one. */
static bool fill_in(const char *word, const char *const *values, StringList *words, Problem *problem)
{
    Buffer filled = {0};
    while (*word) {
        size_t index = placeholder_at(word);
        if (index < COUNT_OF(placeholders) && !values[index]) {
            buffer_free(&filled);
            return refuse(problem, "the compiler needs a {stage}, and the file's name gives none, as x.frag would");
        }
        buffer_append(&filled, index < COUNT_OF(placeholders) ? span_of(values[index]) : (Span){word, 1});
        word += index < COUNT_OF(placeholders) ? strlen(placeholders[index]) : 1;
    }
    string_list_add(words, copy_span(buffer_span(&filled)));
    buffer_free(&filled);
    return true;
}

static void add_word(const CommandWriter *writer, const char *word)
{
    string_list_add(writer->words, copy_string(word));
}

static void add_flag(const CommandWriter *writer, const char *flag, const char *value)
{
    add_word(writer, flag);
    add_word(writer, value);
}

/* Joined to its flag, a value cannot be taken for another flag or for a response file. */
static void add_joined(const CommandWriter *writer, const char *flag, const StringList *values)
{
    for (size_t i = 0; i < values->count; i++)
        string_list_add(writer->words, format_string("%s%s", flag, values->strings[i]));
}

static void add_mirrored_folders(const CommandWriter *writer, const StringList *folders)
{
    for (size_t i = 0; i < folders->count; i++) {
        char *copy = os_path_in_mirror(writer->files.mirror, folders->strings[i]);
        string_list_add(writer->words, format_string("-I%s", copy));
        free(copy);
    }
}

static void add_glslang_options(const CommandWriter *writer)
{
    const CompileOptions *options = &writer->request->options;
    bool is_hlsl = strcmp(writer->language, "hlsl") == 0;
    if (options->stage)
        add_flag(writer, "-S", options->stage);
    if (is_hlsl && options->language)
        add_word(writer, "-D");
    if (options->entry_point && (is_hlsl || strcmp(options->entry_point, "main") != 0)) {
        add_flag(writer, "-e", options->entry_point);
        if (!is_hlsl)
            add_flag(writer, "--source-entrypoint", "main");
    }
    /* A preamble is a string of its own, so it moves no line of the shader. */
    if (!is_hlsl && has_tokens(buffer_span(&writer->shader->text), "#", "include"))
        add_word(writer, "-P#extension GL_GOOGLE_include_directive : enable");
}

/* What a template has no placeholder for, and only a known compiler can be told. */
static void add_built_in_options(const CommandWriter *writer)
{
    const CompileOptions *options = &writer->request->options;
    if (writer->kind == COMPILER_GLSLANG)
        add_glslang_options(writer);
    if (writer->kind == COMPILER_GLSLC && options->language)
        add_flag(writer, "-x", options->language);
    if (writer->kind == COMPILER_GLSLC && options->entry_point)
        string_list_add(writer->words, format_string("-fentry-point=%s", options->entry_point));
    if (writer->kind == COMPILER_DXC && options->entry_point)
        add_flag(writer, "-E", options->entry_point);
    if (writer->kind == COMPILER_SLANG && options->language && !path_ends_with(writer->shader->path, ".slang"))
        add_flag(writer, "-lang", options->language);
}

static void add_options(const CommandWriter *writer)
{
    const Compiler *compiler = writer->request->compiler;
    const CompileOptions *options = &writer->request->options;
    if (*writer->files.mirror) {
        add_mirrored_folders(writer, &compiler->include_folders);
        add_mirrored_folders(writer, &options->include_folders);
        /* An include that a macro names has no copy, so the compiler must find the real one. */
        char *home = path_folder(writer->shader->path);
        string_list_add(writer->words, format_string("-I%s", home));
        free(home);
    }
    add_joined(writer, "-I", &compiler->include_folders);
    add_joined(writer, "-I", &options->include_folders);
    add_joined(writer, "-D", &compiler->defines);
    add_joined(writer, "-D", &options->defines);
    add_built_in_options(writer);
    add_joined(writer, "", &options->flags);
}

static bool has_options(const CompileRequest *request)
{
    const CompileOptions *options = &request->options;
    return request->compiler->include_folders.count > 0 || request->compiler->defines.count > 0 ||
           options->include_folders.count > 0 || options->defines.count > 0 || options->flags.count > 0;
}

static bool has_word(const StringList *words, const char *word)
{
    return string_list_find(words, word) < words->count;
}

/* Slang finds an entry point by its attribute. Without one, the file's name gives the stage of `main`. */
static void add_entry_point(const CommandWriter *writer)
{
    const CompileOptions *options = &writer->request->options;
    bool needs_stage = writer->stage && !has_shader_attribute(buffer_span(&writer->shader->text));
    if (options->entry_point || needs_stage)
        add_flag(writer, "-entry", options->entry_point ? options->entry_point : "main");
    if (needs_stage || (options->entry_point && options->stage))
        add_flag(writer, "-stage", writer->stage->slang_name);
}

typedef struct Target {
    const char *env; /* ours */
    const char *vulkan;
    const char *spirv; /* as Slang names it */
} Target;

/* Vulkan 1.4 takes the SPIR-V of 1.3, and many a DXC does not know its name. */
static Target target_of(const char *env, CompilerKind kind, const char *language)
{
    static const Target targets[] = {
        {"vulkan1.2", "vulkan1.2", "spirv_1_5"}, {"vulkan1.0", "vulkan1.0", "spirv_1_0"},
        {"vulkan1.1", "vulkan1.1", "spirv_1_3"}, {"vulkan1.1spv1.4", "vulkan1.1", "spirv_1_4"},
        {"vulkan1.3", "vulkan1.3", "spirv_1_6"}, {"vulkan1.4", "vulkan1.4", "spirv_1_6"},
    };
    Target target = targets[0];
    for (size_t i = 0; env && i < COUNT_OF(targets); i++)
        target = strcmp(env, targets[i].env) == 0 ? targets[i] : target;
    if ((kind == COMPILER_DXC || strcmp(language, "hlsl") == 0) && strcmp(target.vulkan, "vulkan1.4") == 0)
        target.vulkan = "vulkan1.3";
    return target;
}

/* A stage's profile wants an entry point, and a library's takes what has the attribute. */
static char *profile_of(const CommandWriter *writer)
{
    const CompileOptions *options = &writer->request->options;
    Span text = buffer_span(&writer->shader->text);
    bool is_library =
        !writer->stage || (!options->entry_point && has_shader_attribute(text) && !has_tokens(text, "main", "("));
    return format_string("%s_%s", is_library ? LIBRARY_PROFILE : writer->stage->profile,
                         options->shader_model ? options->shader_model : DEFAULT_SHADER_MODEL);
}

static bool fill_in_template(const CommandWriter *writer, const StringList *template, Problem *problem)
{
    const CompileRequest *request = writer->request;
    const char *env = request->options.target_env ? request->options.target_env : request->compiler->target_env;
    Target target = target_of(env, writer->kind, writer->language);
    char *input = *writer->files.mirror ? os_path_in_mirror(writer->files.mirror, writer->shader->path)
                                        : copy_string(writer->shader->path);
    char *profile = writer->kind == COMPILER_DXC || writer->kind == COMPILER_TEMPLATE ? profile_of(writer) : NULL;
    const char *values[] = {input,   writer->files.output, writer->stage ? writer->stage->name : NULL,
                            profile, target.vulkan,        target.spirv};
    const char *unwanted = request->options.omits_debug_info && writer->kind != COMPILER_TEMPLATE
                               ? built_in[writer->kind].debug_flag
                               : NULL;
    /* Without {options} they go where the template has its own include folders. Otherwise the program may be a script
     * that knows no -I, and gets them only if the user gave some. */
    bool has_place = has_word(template, "{options}");
    bool are_options_added = false;
    bool filled = true;
    for (size_t i = 0; filled && i < template->count; i++) {
        const char *word = template->strings[i];
        bool is_include = *include_folder_in(template, i) || strcmp(word, "-I") == 0;
        if (!are_options_added && (has_place ? strcmp(word, "{options}") == 0 : is_include)) {
            add_options(writer);
            are_options_added = true;
        } else if (strcmp(word, "{entry}") == 0) {
            add_entry_point(writer);
        } else if (!is_include && strcmp(word, "{options}") != 0 && (!unwanted || strcmp(word, unwanted) != 0)) {
            filled = fill_in(word, values, writer->words, problem);
        }
    }
    if (!are_options_added && has_options(request))
        add_options(writer);
    string_list_add(writer->words, NULL);
    free(profile);
    free(input);
    return filled;
}

bool command_skips_legalization(const StringList *words)
{
    return has_word(&(StringList){.strings = words->strings, .count = words->count - 1}, "-fcgl");
}

/* DXC would compile it as a library, and find nothing to put in it. */
static bool lacks_stage(const CommandWriter *writer)
{
    const Sources *sources = writer->request->sources;
    bool may_export = writer->kind != COMPILER_DXC || writer->stage || sources->may_be_incomplete;
    for (size_t i = 0; !may_export && i < sources->count; i++) {
        Span text = buffer_span(&sources->files[i].text);
        may_export = has_shader_attribute(text) || find_word(text, span_of("export")).data;
    }
    return !may_export;
}

bool compiler_command(const CompileRequest *request, CompilerFiles files, StringList *words, Problem *problem)
{
    const CompileOptions *options = &request->options;
    const SourceFile *shader = &request->sources->files[0];
    if (!compile_options_check(options, shader->path, problem))
        return false;
    const char *language = language_of(options->language, shader->path);
    CommandWriter writer = {.request = request,
                            .files = files,
                            .kind = compiler_kind(request->compiler, language),
                            .language = language,
                            .stage = options->stage ? stage_named(options->stage) : stage_of(shader->path),
                            .shader = shader,
                            .words = words};
    if (lacks_stage(&writer))
        return refuse(problem,
                      "its stage is unknown: name it as x_ps.hlsl or x.frag.hlsl is named, mark its entry point "
                      "with [shader(\"pixel\")], or give its \"stage\" in a manifest");
    if (writer.kind == COMPILER_TEMPLATE)
        return fill_in_template(&writer, &request->compiler->words, problem);
    add_word(&writer, built_in[writer.kind].program);
    StringList template = {0};
    split_words(built_in[writer.kind].arguments, &template);
    bool filled = fill_in_template(&writer, &template, problem);
    string_list_free(&template);
    return filled;
}
