/* Lines for stdout and stderr, which are safe for a terminal. */
#ifndef CLIENTS_OUTPUT_MESSAGES_H
#define CLIENTS_OUTPUT_MESSAGES_H

#include "base/buffer.h"

/* Appends `json` as a line, and frees it. */
void append_json_line(Buffer *out, Buffer *json);

/* The same for text that may hold any bytes. */
void append_line(Buffer *out, Buffer *line);

/* Writes `text` to stdout, and frees it. If that fails, it says so on stderr. */
bool print_output(Buffer *text);

/* Writes one line to stderr. */
void print_line(const char *format, ...) PRINTF_LIKE(1);

/* Writes an error that concerns the whole run to stderr. The format must be a literal. */
#define print_error(...) print_line("spvopt: error: " __VA_ARGS__)

#endif
