/* A job's answer as the user sees it. */
#ifndef CLIENTS_OUTPUT_MESSAGES_H
#define CLIENTS_OUTPUT_MESSAGES_H

#include "clients/optimize/plan.h"
#include "protocol/rpc.h"

/* The answer's diagnostics as plain text. */
void describe_diagnostics(Buffer *out, const Job *job, const Answer *answer);

/* JSON that is safe for a terminal. */
void append_json(Buffer *out, const cJSON *value);

/* One line of --json. */
void describe_as_json(Buffer *out, const Job *job, const Answer *answer);

/* The result of `symbolize`, with the path of its `twin` added, as lines that are safe for a terminal. */
void describe_symbols(Buffer *out, const cJSON *result);

/* Writes one line to stderr, safe for a terminal. */
void print_line(const char *prefix, const char *format, va_list arguments) VPRINTF_LIKE(2);

/* Writes an error that concerns the whole run to stderr. */
void print_error(const char *format, ...) PRINTF_LIKE(1);

#endif
