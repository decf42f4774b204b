#include "clients/compile/compiler.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/io/paths.h"
#include "clients/compile/command.h"
#include "clients/compile/lexer.h"
#include "clients/compile/stages.h"
#include "clients/flags/flag_file.h"

#include <stdlib.h>
#include <string.h>

bool has_shader_attribute(Span text)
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

static const char *const built_in_names[] = {
    [COMPILER_GLSLANG] = "glslang", [COMPILER_GLSLC] = "glslc", [COMPILER_DXC] = "dxc", [COMPILER_SLANG] = "slang"};

bool compiler_choose(Compiler *compiler, const char *text, Problem *problem)
{
    for (compiler->kind = COMPILER_GLSLANG; compiler->kind < COMPILER_TEMPLATE; compiler->kind++) {
        if (strcmp(text, built_in_names[compiler->kind]) == 0)
            return true;
    }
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

CompilerKind compiler_kind(const Compiler *compiler, const char *language)
{
    if (compiler->kind != COMPILER_BY_LANGUAGE)
        return compiler->kind;
    return strcmp(language, "hlsl") == 0    ? COMPILER_DXC
           : strcmp(language, "slang") == 0 ? COMPILER_SLANG
                                            : COMPILER_GLSLANG;
}

void compiler_free(Compiler *compiler)
{
    string_list_free(&compiler->words);
    string_list_free(&compiler->include_folders);
    string_list_free(&compiler->defines);
    string_list_free(&compiler->suffixes);
}
