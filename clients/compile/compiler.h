/* Which files are shaders, and the command that compiles one. It is a list of words, and no shell sees it. */
#ifndef CLIENTS_COMPILE_COMPILER_H
#define CLIENTS_COMPILE_COMPILER_H

#include "protocol/optimize_params.h"

/* All zeroes is the default: each language's usual compiler. */
typedef struct Compiler {
    StringList words;           /* the template */
    StringList include_folders; /* canonical; those of the template are among them */
    StringList defines;         /* NAME or NAME=VALUE */
    StringList suffixes;        /* if there are any, they alone say which files are shaders */
    const char *target_env;     /* or NULL */
    size_t timeout_ms;          /* for one run; an include cycle keeps glslang going until memory ends */
} Compiler;

/* `text` is a template, or the name of a built-in one. */
bool compiler_choose(Compiler *compiler, const char *text, Problem *problem);
void compiler_free(Compiler *compiler);

/* Whether the file is compiled on its own, rather than only included. If `text` is absent and needed, it is read. */
bool compiler_takes(const Compiler *compiler, const char *path, Span text);

typedef struct CompilerFiles {
    const char *input;
    const char *output;
    const char *mirror; /* "", or a folder that stands for the root and holds copies of all the sources */
    Span text;          /* of the input */
} CompilerFiles;

/* Fills `words`, which end with NULL. The caller frees them whether or not this succeeds. */
bool compiler_command(const Compiler *compiler, CompilerFiles files, StringList *words, Problem *problem);

/* For the words of a command that was filled in. */
bool command_skips_legalization(const StringList *words);

#endif
