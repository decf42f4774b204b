/* Why something was refused, in words for the user. */
#ifndef PROTOCOL_PROBLEM_H
#define PROTOCOL_PROBLEM_H

#include <stdbool.h>

typedef struct Problem {
    char text[1024]; /* may quote input, so it can hold any byte; a longer text is cut */
} Problem;

/* Always returns false, so that a check can end with `return refuse(...)`. */
bool refuse(Problem *problem, const char *format, ...) __attribute__((format(printf, 2, 3)));

bool refuse_for_lack_of_memory(Problem *problem);

#endif
