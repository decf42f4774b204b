#include "server/telemetry/log.h"

#include "base/io/descriptors.h"
#include "base/utf8.h"
#include "protocol/json_writer.h"

#include <stdio.h>
#include <time.h>

static const char *const log_level_names[] = {"error", "warning", "info", "debug"};

static LogFormat chosen_format = LOG_AS_TEXT;
static LogLevel chosen_level = LOG_INFO;

void log_configure(LogFormat format, LogLevel most_detailed)
{
    chosen_format = format;
    chosen_level = most_detailed;
}

static void append_sentence(Buffer *line, LogLevel level, const char *message)
{
    buffer_append_text(line, "spvoptd: ");
    if (level != LOG_INFO)
        buffer_printf(line, "%s: ", log_level_names[level]);
    append_printable(line, span_of(message));
}

/* RFC 3339, in UTC. */
static void write_time(Buffer *out)
{
    uv_timeval64_t now;
    char seconds[32];
    char text[64];
    if (uv_gettimeofday(&now) < 0 ||
        !strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime(&(time_t){(time_t)now.tv_sec})))
        return;
    (void)snprintf(text, sizeof text, "%s.%03ldZ", seconds, (long)now.tv_usec / 1000);
    json_write_text(out, "time", text);
}

static void append_object(Buffer *line, LogLevel level, const char *event, const LogField *fields, const char *message)
{
    Buffer printed = {0};
    json_open_object(&printed, NULL);
    write_time(&printed);
    json_write_text(&printed, "level", log_level_names[level]);
    json_write_text(&printed, "event", event);
    json_write_text(&printed, "message", message);
    for (const LogField *field = fields; field && field->name; field++) {
        if (field->text)
            json_write_text(&printed, field->name, field->text);
        else
            json_write_number(&printed, field->name, (double)field->number);
    }
    json_close_object(&printed);
    append_printable_json(line, buffer_span(&printed));
    buffer_free(&printed);
}

void log_event(LogLevel level, const char *event, const LogField *fields, const char *format, ...)
{
    if (level > chosen_level)
        return;
    Buffer formatted = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&formatted, format, arguments);
    va_end(arguments);
    const char *message = formatted.failed ? format : formatted.data;

    Buffer line = {0};
    if (chosen_format == LOG_AS_JSON)
        append_object(&line, level, event, fields, message);
    else
        append_sentence(&line, level, message);
    buffer_append_text(&line, "\n");
    file_write_all(STANDARD_ERROR, buffer_span(&line));
    buffer_free(&line);
    buffer_free(&formatted);
}
