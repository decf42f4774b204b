/* A file of arguments, cut into words. */
#ifndef CLIENTS_FLAGS_FLAG_FILE_H
#define CLIENTS_FLAGS_FLAG_FILE_H

#include "protocol/optimize_params.h"

typedef enum FlagSyntax {
    SYNTAX_CONFIG,   /* -Oconfig: words, quotes and comments */
    SYNTAX_RESPONSE, /* @FILE: the same, and the backslashes with which build tools protect quotes and spaces */
    SYNTAX_LINES,    /* --flagfile: each line is one word, as Bazel writes them */
} FlagSyntax;

typedef struct FlagFile {
    char **words; /* ends with NULL, as argv does */
    size_t *line_numbers;
    size_t count;
    size_t capacity;
} FlagFile;

/* The words themselves go to `strings`. Call flag_file_free whether or not this succeeds. */
bool flag_file_read(FlagFile *file, const char *path, StringList *strings, Problem *problem); /* SYNTAX_CONFIG */
bool flag_file_read_as(FlagFile *file, const char *path, FlagSyntax syntax, StringList *strings, Problem *problem);
void flag_file_free(FlagFile *file);

#endif
