/* The compiler that the user's flags chose, and which files are shaders to it. */
#ifndef CLIENTS_COMPILE_COMPILER_H
#define CLIENTS_COMPILE_COMPILER_H

#include "protocol/optimize_params.h"

typedef enum CompilerKind {
    COMPILER_BY_LANGUAGE,
    COMPILER_GLSLANG,
    COMPILER_GLSLC,
    COMPILER_DXC,
    COMPILER_SLANG,
    COMPILER_TEMPLATE,
} CompilerKind;

/* All zeroes is the default: each language's usual compiler. */
typedef struct Compiler {
    CompilerKind kind;
    StringList words;           /* of a template */
    StringList include_folders; /* canonical; those of the template are among them */
    StringList defines;         /* NAME or NAME=VALUE */
    StringList suffixes;        /* if there are any, they alone say which files are shaders */
    const char *target_env;     /* or NULL */
    size_t timeout_ms;          /* for one run; an include cycle keeps glslang going until memory ends */
} Compiler;

/* `text` is a template, or the name of a built-in one. */
bool compiler_choose(Compiler *compiler, const char *text, Problem *problem);
void compiler_free(Compiler *compiler);

/* Never COMPILER_BY_LANGUAGE. */
CompilerKind compiler_kind(const Compiler *compiler, const char *language);

/* Whether the file is compiled on its own, rather than only included. If `text` is absent and needed, it is read. */
bool compiler_takes(const Compiler *compiler, const char *path, Span text);

/* Whether HLSL or Slang marks an entry point with [shader(...)]. */
bool has_shader_attribute(Span text);

#endif
