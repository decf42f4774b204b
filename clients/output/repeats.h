/* Jobs that share an input share its warnings, and each is worth saying once. */
#ifndef CLIENTS_OUTPUT_REPEATS_H
#define CLIENTS_OUTPUT_REPEATS_H

#include "protocol/json.h"

/* All zeroes is none. */
typedef struct SeenWarnings {
    void *tree; /* of their JSON, for tsearch() */
} SeenWarnings;

/* Takes an array from collect_diagnostics(), and removes the warnings that an earlier one had. */
void drop_repeated_warnings(SeenWarnings *seen, cJSON *diagnostics);

void seen_warnings_free(SeenWarnings *seen);

#endif
