/* Diagnostics as text for a person. */
#ifndef CLIENTS_OUTPUT_DIAGNOSTIC_TEXT_H
#define CLIENTS_OUTPUT_DIAGNOSTIC_TEXT_H

#include "clients/output/style.h"
#include "protocol/answer/diagnostics.h"

#include <stdint.h>

/* `file:line:column: severity: message [code]`, with its call chain and notes, safe for a terminal. `input` is the
 * path of the module that it is about. */
void append_diagnostic(Buffer *out, const Style *style, const char *input, const OwnedDiagnostic *diagnostic);

/* `column` counts bytes from 1, as compilers do. If it is 0, the whole statement is underlined. */
void append_excerpt(Buffer *out, const Style *style, const char *source_line, uint32_t line, uint32_t column);

/* The same column, in characters. */
uint32_t column_in_characters(const char *source_line, uint32_t column);

#endif
