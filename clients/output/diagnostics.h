/* The diagnostics of a job's answer, and their form as text. */
#ifndef CLIENTS_OUTPUT_DIAGNOSTICS_H
#define CLIENTS_OUTPUT_DIAGNOSTICS_H

#include "clients/output/style.h"
#include "protocol/rpc.h"

/* Copies the answer's diagnostics to the end of `array`, each with `input` as a member. An error that has no
 * diagnostic of its own becomes one. */
void collect_diagnostics(cJSON *array, const char *input, const Answer *answer);

/* Returns the note, to which the caller may add a place. */
cJSON *add_note(cJSON *diagnostic, const char *message);

/* `file:line:column: severity: message [code]` for each, with its call chain and notes, safe for a terminal. */
void append_diagnostics(Buffer *out, const Style *style, const cJSON *array);

#endif
