#include "clients/compile/compiler.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/paths.h"
#include "clients/compile/lexer.h"
#include "clients/flags/flag_file.h"

#include <stdlib.h>
#include <string.h>

/* Each asks for all the debug info there is, and leaves optimizing to us. */
static const struct {
    const char *name;
    const char *text;
} built_in[] = {
    /* Debian 12 has glslang under this name only, and newer versions keep it. */
    {"glslang", "glslangValidator -V -gVS --target-env {target} {options} {input} -o {output}"},
    {"glslc", "glslc -g --target-env={target} -fshader-stage={stage} {options} {input} -o {output}"},
    /* With -fcgl, DXC stops before its own copy of spirv-opt, and what it writes is not valid yet. */
    {"dxc", "dxc -spirv -fcgl -Vd -fspv-debug=vulkan-with-source -fspv-target-env={target} -T {profile} {options} "
            "{input} -Fo {output}"},
    {"slang", "slangc -target spirv -profile {spirv} -O0 -g2 {options} {input} {entry} -o {output}"},
};

typedef struct ShaderStage {
    const char *name;    /* glslang's */
    const char *profile; /* DXC's. Its first two letters mark an HLSL file, unless it is a library */
    const char *slang_name;
} ShaderStage;

#define LIBRARY_PROFILE "lib_6_6"

static const ShaderStage stages[] = {
    {"vert", "vs_6_6", "vertex"},
    {"frag", "ps_6_6", "fragment"},
    {"comp", "cs_6_6", "compute"},
    {"geom", "gs_6_6", "geometry"},
    {"tesc", "hs_6_6", "hull"},
    {"tese", "ds_6_6", "domain"},
    {"mesh", "ms_6_6", "mesh"},
    {"task", "as_6_6", "amplification"},
    {"rgen", LIBRARY_PROFILE, "raygeneration"},
    {"rint", LIBRARY_PROFILE, "intersection"},
    {"rahit", LIBRARY_PROFILE, "anyhit"},
    {"rchit", LIBRARY_PROFILE, "closesthit"},
    {"rmiss", LIBRARY_PROFILE, "miss"},
    {"rcall", LIBRARY_PROFILE, "callable"},
};

static const char *const placeholders[] = {"{input}", "{output}", "{stage}", "{profile}", "{target}", "{spirv}"};

static bool ends_with_tag(Span name, const char *separators, Span tag)
{
    return name.size > tag.size && strchr(separators, name.data[name.size - tag.size - 1]) &&
           memcmp(name.data + name.size - tag.size, tag.data, tag.size) == 0;
}

/* x.frag, x.frag.glsl, x.frag.hlsl, x.ps.hlsl and x_ps.hlsl are all fragment shaders. */
static const ShaderStage *stage_of(const char *path)
{
    Span name = span_of(path_last_part(path));
    bool is_hlsl = path_ends_with(path, ".hlsl");
    if (is_hlsl || path_ends_with(path, ".glsl") || path_ends_with(path, ".slang"))
        name.size = (size_t)(strrchr(name.data, '.') - name.data);
    for (const ShaderStage *stage = stages; stage < stages + COUNT_OF(stages); stage++) {
        if (ends_with_tag(name, ".", span_of(stage->name)) ||
            (is_hlsl && stage->profile[2] == '_' && ends_with_tag(name, "._", (Span){stage->profile, 2})))
            return stage;
    }
    return NULL;
}

static bool has_tokens(Span text, const char *first, const char *second)
{
    Lexer lexer = {.rest = text};
    Span previous = {0};
    for (Span token = next_token(&lexer).text; token.size > 0; token = next_token(&lexer).text) {
        if (span_equals(previous, first) && span_equals(token, second))
            return true;
        previous = token;
    }
    return false;
}

static bool has_shader_attribute(Span text)
{
    return has_tokens(text, "[", "shader");
}

bool compiler_takes(const Compiler *compiler, const char *path, Span text)
{
    for (size_t i = 0; i < compiler->suffixes.count; i++) {
        if (path_ends_with(path, compiler->suffixes.strings[i]))
            return true;
    }
    if (compiler->suffixes.count > 0)
        return false;
    if (stage_of(path))
        return true;
    if (!path_ends_with(path, ".hlsl") && !path_ends_with(path, ".slang"))
        return false;
    Buffer saved = {0};
    if (!text.data && !path_is_special(path) && read_file(path, &saved) == 0)
        text = buffer_span(&saved);
    bool is_shader = has_shader_attribute(text);
    buffer_free(&saved);
    return is_shader;
}

static const char *built_in_template(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(built_in); i++) {
        if (strcmp(name, built_in[i].name) == 0)
            return built_in[i].text;
    }
    return NULL;
}

/* The index of the placeholder that `text` starts with, or their count. */
static size_t placeholder_at(const char *text)
{
    size_t index = 0;
    while (index < COUNT_OF(placeholders) && !has_prefix(text, placeholders[index]))
        index++;
    return index;
}

static bool check_placeholders(const char *word, Problem *problem)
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

/* The folder that word `index` of a template names, whether after "-I" or joined to it; or "". */
static const char *include_folder_in(const StringList *words, size_t index)
{
    const char *word = words->strings[index];
    if (index > 0 && strcmp(words->strings[index - 1], "-I") == 0)
        return word;
    return strncmp(word, "-I", 2) == 0 ? word + 2 : "";
}

bool compiler_choose(Compiler *compiler, const char *text, Problem *problem)
{
    text = built_in_template(text) ? built_in_template(text) : text;
    if (!split_words(text, &compiler->words))
        return refuse(problem, "--compiler has a quote that is not closed");
    for (size_t i = 0; i < compiler->words.count; i++) {
        if (!check_placeholders(compiler->words.strings[i], problem))
            return false;
        const char *folder = include_folder_in(&compiler->words, i);
        if (*folder)
            string_list_add(&compiler->include_folders, path_absolute(folder));
    }
    return (strstr(text, "{input}") && strstr(text, "{output}")) ||
           refuse(problem, "--compiler must be glslang, glslc, dxc, slang, or a command with {input} and {output}");
}

void compiler_free(Compiler *compiler)
{
    string_list_free(&compiler->words);
    string_list_free(&compiler->include_folders);
    string_list_free(&compiler->defines);
    string_list_free(&compiler->suffixes);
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

static void add_options(const Compiler *compiler, CompilerFiles files, StringList *words)
{
    const StringList *folders = &compiler->include_folders;
    for (size_t i = 0; *files.mirror && i < folders->count; i++)
        string_list_add(words, format_string("-I%s%s", files.mirror, folders->strings[i]));
    if (*files.mirror) {
        /* An include that a macro names has no copy, so the compiler must find the real one. */
        char *home = path_folder(files.input);
        string_list_add(words, format_string("-I%s", home));
        free(home);
    }
    for (size_t i = 0; i < folders->count; i++)
        string_list_add(words, format_string("-I%s", folders->strings[i]));
    for (size_t i = 0; i < compiler->defines.count; i++)
        string_list_add(words, format_string("-D%s", compiler->defines.strings[i]));
}

static bool has_word(const StringList *words, const char *word)
{
    return string_list_find(words, word) < words->count;
}

/* Slang finds an entry point by its attribute. Without one, the file's name gives the stage of `main`. */
static void add_entry_point(const ShaderStage *stage, Span text, StringList *words)
{
    if (!stage || has_shader_attribute(text))
        return;
    const char *const flags[] = {"-entry", "main", "-stage", stage->slang_name};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        string_list_add(words, copy_string(flags[i]));
}

typedef struct Target {
    const char *env; /* ours */
    const char *vulkan;
    const char *spirv; /* as Slang names it */
} Target;

/* Vulkan 1.4 takes the SPIR-V of 1.3, and many a DXC does not know its name. */
static Target target_of(const char *env, const char *input)
{
    static const Target targets[] = {
        {"vulkan1.2", "vulkan1.2", "spirv_1_5"}, {"vulkan1.0", "vulkan1.0", "spirv_1_0"},
        {"vulkan1.1", "vulkan1.1", "spirv_1_3"}, {"vulkan1.1spv1.4", "vulkan1.1", "spirv_1_4"},
        {"vulkan1.3", "vulkan1.3", "spirv_1_6"}, {"vulkan1.4", "vulkan1.4", "spirv_1_6"},
    };
    Target target = targets[0];
    for (size_t i = 0; env && i < COUNT_OF(targets); i++)
        target = strcmp(env, targets[i].env) == 0 ? targets[i] : target;
    if (path_ends_with(input, ".hlsl") && strcmp(target.vulkan, "vulkan1.4") == 0)
        target.vulkan = "vulkan1.3";
    return target;
}

static bool fill_in_template(const Compiler *compiler, const StringList *template, CompilerFiles files,
                             StringList *words, Problem *problem)
{
    const ShaderStage *stage = stage_of(files.input);
    Target target = target_of(compiler->target_env, files.input);
    /* A stage's profile wants `main`, and a library's takes what has the attribute. */
    bool is_library = !stage || (has_shader_attribute(files.text) && !has_tokens(files.text, "main", "("));
    char *input = format_string("%s%s", files.mirror, files.input);
    const char *values[] = {
        input,         files.output, stage ? stage->name : NULL, is_library ? LIBRARY_PROFILE : stage->profile,
        target.vulkan, target.spirv};
    /* Without {options} they go where the template has its own include folders. Otherwise the program may be a script
     * that knows no -I, and gets them only if the user gave some. */
    bool has_place = has_word(template, "{options}");
    bool has_options = false;
    bool filled = true;
    for (size_t i = 0; filled && i < template->count; i++) {
        const char *word = template->strings[i];
        bool is_include = *include_folder_in(template, i) || strcmp(word, "-I") == 0;
        if (!has_options && (has_place ? strcmp(word, "{options}") == 0 : is_include)) {
            add_options(compiler, files, words);
            has_options = true;
        } else if (strcmp(word, "{entry}") == 0) {
            add_entry_point(stage, files.text, words);
        } else if (!is_include && strcmp(word, "{options}") != 0) {
            filled = fill_in(word, values, words, problem);
        }
    }
    if (!has_options && compiler->include_folders.count + compiler->defines.count > 0)
        add_options(compiler, files, words);
    string_list_add(words, NULL);
    free(input);
    return filled;
}

bool command_skips_legalization(const StringList *words)
{
    return has_word(&(StringList){.strings = words->strings, .count = words->count - 1}, "-fcgl");
}

bool compiler_command(const Compiler *compiler, CompilerFiles files, StringList *words, Problem *problem)
{
    if (compiler->words.count > 0)
        return fill_in_template(compiler, &compiler->words, files, words, problem);
    const char *name = path_ends_with(files.input, ".slang") ? "slang" : "glslang";
    StringList template = {0};
    split_words(built_in_template(path_ends_with(files.input, ".hlsl") ? "dxc" : name), &template);
    bool filled = fill_in_template(compiler, &template, files, words, problem);
    string_list_free(&template);
    return filled;
}
