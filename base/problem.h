/* Why something was refused, in words for the user. */
#ifndef BASE_PROBLEM_H
#define BASE_PROBLEM_H

#include "base/macros.h"

#include <stdbool.h>

typedef struct Problem {
    char text[1024]; /* may quote input, so it can hold any byte; a longer text is cut */
    bool is_lack_of_memory;
} Problem;

/* Always returns false, so that a check can end with `return refuse(...)`. */
bool refuse(Problem *problem, const char *format, ...) PRINTF_LIKE(2);

bool refuse_for_lack_of_memory(Problem *problem);

#endif
