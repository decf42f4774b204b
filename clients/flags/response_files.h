/* Replaces each @FILE and --flagfile=FILE on the command line with the arguments in that file. */
#ifndef CLIENTS_FLAGS_RESPONSE_FILES_H
#define CLIENTS_FLAGS_RESPONSE_FILES_H

#include "protocol/optimize_params.h"

typedef struct ExpandedLine {
    char **words; /* starts with the program and ends with NULL, as argv does */
    size_t count;
    size_t capacity;
    bool flags_ended;
    StringList strings; /* the words that came from files */
} ExpandedLine;

/* Call expanded_line_free whether or not this succeeds. */
bool expand_response_files(ExpandedLine *line, char **argv, Problem *problem);
void expanded_line_free(ExpandedLine *line);

#endif
