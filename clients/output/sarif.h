/* A run's diagnostics as one log in SARIF 2.1.0. */
#ifndef CLIENTS_OUTPUT_SARIF_H
#define CLIENTS_OUTPUT_SARIF_H

#include "base/string_list.h"
#include "protocol/answer/diagnostics.h"

/* All zeroes is empty. */
typedef struct SarifLog {
    StringList codes; /* of the rules */
    Buffer rules;     /* these two are JSON, with commas between the elements */
    Buffer results;
} SarifLog;

void sarif_add(SarifLog *log, const char *input, const OwnedDiagnostic *diagnostic);

/* Prints the log and frees it. `failure` says why the run did not get through its inputs, or is NULL. */
void sarif_finish(SarifLog *log, const char *failure, Buffer *out);

#endif
