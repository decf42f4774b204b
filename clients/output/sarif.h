/* A run's diagnostics as one log in SARIF 2.1.0. */
#ifndef CLIENTS_OUTPUT_SARIF_H
#define CLIENTS_OUTPUT_SARIF_H

#include "base/buffer.h"

#include <cJSON.h>

/* All zeroes is empty. Results are kept as text, which is a fraction of the size of their trees. */
typedef struct SarifLog {
    cJSON *rules;
    Buffer results; /* with commas between them */
} SarifLog;

/* Takes a diagnostic from collect_diagnostics(). */
void sarif_add(SarifLog *log, const cJSON *diagnostic);

/* Prints the log and frees it. `failure` says why the run did not get through its inputs, or is NULL. */
void sarif_finish(SarifLog *log, const char *failure, Buffer *out);

#endif
