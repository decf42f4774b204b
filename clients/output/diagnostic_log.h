/* Where a run's diagnostics go, and in which format. */
#ifndef CLIENTS_OUTPUT_DIAGNOSTIC_LOG_H
#define CLIENTS_OUTPUT_DIAGNOSTIC_LOG_H

#include "base/flags/flag.h"
#include "base/io/audience.h"
#include "base/problem.h"
#include "clients/output/sarif.h"
#include "clients/output/style.h"

typedef enum DiagnosticFormat {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_SARIF,
} DiagnosticFormat;

typedef struct LogSettings {
    DiagnosticFormat format;
    ColorChoice color;
    const char *path; /* NULL for the format's own stream */
} LogSettings;

extern const Flag log_flags[];

/* The file, "-" for stdout, or NULL for stderr. */
const char *log_destination(const LogSettings *settings);

typedef struct DiagnosticLog {
    DiagnosticFormat format;
    const char *destination;
    Audience audience; /* what the inputs that it quotes have in common */
    Style style;
    Buffer pending;
    SarifLog sarif;
} DiagnosticLog;

void log_begin(DiagnosticLog *log, const LogSettings *settings);

/* Stderr gets them at once, and any other destination at the end. */
void log_add(DiagnosticLog *log, const char *input, const DiagnosticList *list);

/* Writes the log and frees it. `failure` says why the run did not get through its inputs, or is NULL. */
bool log_end(DiagnosticLog *log, const char *failure, Problem *problem);

#endif
