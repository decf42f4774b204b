/* What may differ between two variants of a shader. It comes from a project's files, so nothing here can make a
 * compiler run a program, load a plugin or write a file. */
#ifndef CLIENTS_COMPILE_COMPILE_OPTIONS_H
#define CLIENTS_COMPILE_COMPILE_OPTIONS_H

#include "base/problem.h"
#include "base/string_list.h"

/* All zeroes is the default. It owns nothing. */
typedef struct CompileOptions {
    StringList defines;         /* NAME or NAME=VALUE; they follow the Compiler's */
    StringList include_folders; /* absolute; they are searched after the Compiler's */
    const char *entry_point;
    const char *stage;        /* as glslang names it; by default from the file's name */
    const char *language;     /* "glsl", "hlsl" or "slang"; by default from the file's name */
    const char *shader_model; /* such as "6_6", for HLSL */
    const char *target_env;   /* by default the Compiler's */
    bool omits_debug_info;
    StringList flags; /* one word each; see compile_flag_check() */
} CompileOptions;

/* `language` if it is not NULL, or else the one that the file's name gives. */
const char *language_of(const char *language, const char *path);

/* Accepts only flags that are known to change nothing but the module and the messages. */
bool compile_flag_check(const char *language, const StringList *words, Problem *problem);

/* Checks every field, flags included. A compilation does so too, and fails. */
bool compile_options_check(const CompileOptions *options, const char *path, Problem *problem);

#endif
