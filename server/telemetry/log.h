/* The daemon's log, on stderr: a sentence a line for people, or a JSON object a line for programs. */
#ifndef SERVER_TELEMETRY_LOG_H
#define SERVER_TELEMETRY_LOG_H

#include "base/macros.h"
#include <stddef.h>
#include <stdint.h>

typedef enum LogLevel {
    LOG_ERROR,
    LOG_WARNING,
    LOG_INFO,
    LOG_DEBUG,
} LogLevel;

typedef enum LogFormat {
    LOG_AS_TEXT,
    LOG_AS_JSON,
} LogFormat;

typedef struct LogField {
    const char *name; /* NULL ends a list */
    const char *text; /* if this is NULL, the value is the number */
    int64_t number;
} LogField;

/* As in LOG_FIELDS(LOG_TEXT("name", name), LOG_NUMBER("pid", pid)). The text must not be NULL. */
#define LOG_FIELDS(...) ((const LogField[]){__VA_ARGS__, {NULL, NULL, 0}})
#define LOG_TEXT(name, text) ((LogField){name, text, 0})
#define LOG_NUMBER(name, number) ((LogField){name, NULL, (int64_t)(number)})

/* For the whole process. Until then the log is text, without LOG_DEBUG. */
void log_configure(LogFormat format, LogLevel most_detailed);

/* Writes one line. `event` is a stable kebab-case name. The text form has only the message, so that must tell the whole
 * story; `fields`, which may be NULL, repeat its facts for programs. Nothing that either quotes from a client can start
 * another line or steer a terminal. */
void log_event(LogLevel level, const char *event, const LogField *fields, const char *format, ...) PRINTF_LIKE(4);

#endif
