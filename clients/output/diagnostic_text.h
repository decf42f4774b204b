/* Diagnostics as text for a person. */
#ifndef CLIENTS_OUTPUT_DIAGNOSTIC_TEXT_H
#define CLIENTS_OUTPUT_DIAGNOSTIC_TEXT_H

#include "clients/output/style.h"
#include "protocol/answer/diagnostics.h"

/* `file:line:column: severity: message [code]`, with its call chain and notes, safe for a terminal. `input` is the
 * path of the module that it is about. */
void append_diagnostic(Buffer *out, const Style *style, const char *input, const OwnedDiagnostic *diagnostic);

#endif
