/* Walks argv, so that spvopt and spvoptd take flags in the same ways. */
#ifndef BASE_COMMAND_LINE_H
#define BASE_COMMAND_LINE_H

#include "base/problem.h"

#include <stddef.h>

typedef struct CommandLine {
    char **next;         /* ends with NULL, as argv does */
    const char *current; /* the argument under examination */
} CommandLine;

bool command_line_next(CommandLine *line);

/* Whether the current argument is exactly `flag`. */
bool command_line_is(const CommandLine *line, const char *flag);

/* Whether it is `flag` with or without a value attached: "--flag=VALUE", or "-fVALUE" for a one-letter flag. */
bool command_line_has(const CommandLine *line, const char *flag);

/* Once command_line_has is true, these take the attached value, or else the next argument. */
bool command_line_text(CommandLine *line, const char *flag, const char **value, Problem *problem);
bool command_line_count(CommandLine *line, const char *flag, size_t most, size_t *value, Problem *problem);

#endif
