#include "clients/output/diagnostic_log.h"

#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "clients/output/diagnostic_text.h"
#include "clients/output/messages.h"
#include "protocol/answer_json.h"

const Flag log_flags[] = {
    {.heading = "Diagnostics"},
    {"--diagnostics-format", "text|json|sarif", flag_choice, offsetof(LogSettings, format),
     .help = "Text goes to stderr, and the others to stdout"},
    {"--diagnostics-output", "FILE", flag_text, offsetof(LogSettings, path), .once = true,
     .help = "Write diagnostics to this file instead"},
    {"--color", "auto|always|never", flag_choice, offsetof(LogSettings, color),
     .help = "The default is colour on a terminal, unless $NO_COLOR is set"},
    {0},
};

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

static void append_as_json(Buffer *out, const char *input, const OwnedDiagnostic *diagnostic)
{
    Buffer line = {0};
    json_open_object(&line, NULL);
    json_write_text(&line, "input", input);
    json_write_diagnostic_members(&line, diagnostic);
    json_close_object(&line);
    append_json_line(out, &line);
}

void log_add(DiagnosticLog *log, const char *input, const DiagnosticList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (log->format == FORMAT_TEXT)
            append_diagnostic(&log->pending, &log->style, input, &list->items[i]);
        else if (log->format == FORMAT_JSON)
            append_as_json(&log->pending, input, &list->items[i]);
        else
            sarif_add(&log->sarif, input, &list->items[i]);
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
