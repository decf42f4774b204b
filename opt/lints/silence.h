/* The comment with which an author silences a warning on one line: `// spvopt: ignore CODE, CODE`. */
#ifndef OPT_LINTS_SILENCE_H
#define OPT_LINTS_SILENCE_H

#include "spirv/job/diagnostic.h"

#include <stdbool.h>

/* `source_line` is the text of the diagnostic's line, or NULL. No comment silences an error. */
bool is_silenced(Severity severity, const char *code, const char *source_line);

#endif
