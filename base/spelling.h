/* Finds the word that a mistyped one was meant to be. */
#ifndef BASE_SPELLING_H
#define BASE_SPELLING_H

#include "base/span.h"

/* Start with `typed` alone. */
typedef struct Suggestion {
    Span typed;
    Span best; /* absent while no candidate is close */
    unsigned distance;
    char question[80];
} Suggestion;

/* Of two candidates that are equally close, the first stays. Leading dashes do not count. */
void suggestion_consider(Suggestion *suggestion, Span candidate);

/* The end of a message: "; did you mean BEST?", or `otherwise`. */
const char *suggestion_question(Suggestion *suggestion, const char *otherwise);

#endif
