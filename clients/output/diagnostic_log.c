#include "clients/output/diagnostic_log.h"

#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "clients/output/diagnostics.h"
#include "clients/output/messages.h"

const char *log_destination(const LogSettings *settings)
{
    return settings->path || settings->format == FORMAT_TEXT ? settings->path : "-";
}

void log_begin(DiagnosticLog *log, const LogSettings *settings)
{
    const char *destination = log_destination(settings);
    *log = (DiagnosticLog){
        .format = settings->format,
        .destination = destination,
        .style = style_choose(settings->color, !destination),
    };
}

void log_add(DiagnosticLog *log, const cJSON *diagnostics)
{
    switch (log->format) {
    case FORMAT_TEXT:
        append_diagnostics(&log->pending, &log->style, diagnostics);
        break;
    case FORMAT_JSON:
        for (const cJSON *diagnostic = diagnostics->child; diagnostic; diagnostic = diagnostic->next) {
            append_json(&log->pending, diagnostic);
            buffer_append_text(&log->pending, "\n");
        }
        break;
    case FORMAT_SARIF:
        for (const cJSON *diagnostic = diagnostics->child; diagnostic; diagnostic = diagnostic->next)
            sarif_add(&log->sarif, diagnostic);
        break;
    }
    if (!log->destination) {
        file_write_all(STANDARD_ERROR, buffer_span(&log->pending));
        buffer_free(&log->pending);
    }
}

bool log_end(DiagnosticLog *log, const char *failure, Problem *problem)
{
    if (!log->destination)
        return true;
    if (log->format == FORMAT_SARIF)
        sarif_finish(&log->sarif, failure, &log->pending);
    int status =
        log->pending.failed ? UV_ENOMEM : write_file_for(log->destination, buffer_span(&log->pending), log->audience);
    buffer_free(&log->pending);
    return status >= 0 || refuse(problem, "cannot write the diagnostics to %s: %s",
                                 path_is_stdout(log->destination) ? "stdout" : log->destination, uv_strerror(status));
}
