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
void print_line(const char *prefix, const char *format, va_list arguments) VPRINTF_LIKE(2);

/* Writes an error that concerns the whole run to stderr. */
void print_error(const char *format, ...) PRINTF_LIKE(1);

#endif
