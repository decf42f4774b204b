/* A file of arguments, cut into words. */
#ifndef CLIENTS_FLAGS_FLAG_FILE_H
#define CLIENTS_FLAGS_FLAG_FILE_H

#include "base/problem.h"
#include "base/string_list.h"

typedef enum FlagSyntax {
    SYNTAX_CONFIG,   /* -Oconfig: words, quotes and comments */
    SYNTAX_RESPONSE, /* @FILE: the same, and the backslashes with which build tools protect quotes and spaces */
    SYNTAX_LINES,    /* --flagfile: each line is one word, as Bazel writes them */
} FlagSyntax;

typedef struct FlagFile {
    StringList words; /* the last is NULL, as in argv */
    size_t *line_numbers;
} FlagFile;

/* Call flag_file_free whether or not this succeeds. */
bool flag_file_read(FlagFile *file, const char *path, FlagSyntax syntax, Problem *problem);
void flag_file_free(FlagFile *file);

/* Cuts a text as SYNTAX_CONFIG does, but knows no comments. Returns false if a quote is left open. */
bool split_words(const char *text, StringList *words);

/* Replaces each @FILE and --flagfile=FILE on the command line with the arguments in that file.
 * Both lists end with NULL. Free `expanded` whether or not this succeeds. */
bool expand_response_files(StringList *expanded, char **words, Problem *problem);

#endif
