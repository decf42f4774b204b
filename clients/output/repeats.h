/* Jobs that share an input share its warnings, and each is worth saying once. */
#ifndef CLIENTS_OUTPUT_REPEATS_H
#define CLIENTS_OUTPUT_REPEATS_H

#include "base/digest.h"
#include "protocol/answer/diagnostics.h"

/* All zeroes is none. */
typedef struct SeenWarnings {
    Digest *slots; /* a hash table of their texts' digests, at most half full */
    size_t capacity;
    size_t count;
} SeenWarnings;

/* Removes the warnings that were given for `input` before. */
void drop_repeated_warnings(SeenWarnings *seen, const char *input, DiagnosticList *list);

void seen_warnings_free(SeenWarnings *seen);

#endif
