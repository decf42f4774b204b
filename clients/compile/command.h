/* The command that compiles one variant. It is a list of words, and no shell sees it. */
#ifndef CLIENTS_COMPILE_COMMAND_H
#define CLIENTS_COMPILE_COMMAND_H

#include "clients/compile/compilation.h"

typedef struct CompilerFiles {
    const char *output;
    const char *mirror; /* "", or a folder that stands for the root and holds copies of all the sources */
} CompilerFiles;

/* Fills `words`, which end with NULL. The caller frees them whether or not this succeeds. */
bool compiler_command(const CompileRequest *request, CompilerFiles files, StringList *words, Problem *problem);

/* For the words of a command that was filled in. */
bool command_skips_legalization(const StringList *words);

/* The first word of the command. */
const char *compiler_program(const Compiler *compiler, const char *language);

/* The rest of a built-in compiler's template. */
const char *compiler_arguments(CompilerKind kind);

bool check_placeholders(const char *word, Problem *problem);

/* The folder that word `index` of a template names, whether after "-I" or joined to it; or "". */
const char *include_folder_in(const StringList *words, size_t index);

#endif
