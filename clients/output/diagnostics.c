#include "clients/output/diagnostics.h"

#include "base/io/files.h"
#include "base/utf8.h"
#include "clients/output/excerpt.h"
#include "protocol/members.h"

#include <string.h>

static const char *error_code_name(RpcCode code)
{
    switch (code) {
    case RPC_INVALID_PARAMS:
        return "bad-options";
    case RPC_LIMIT_PASSED:
        return "limit-passed";
    case RPC_BUSY:
        return "daemon-busy";
    case RPC_WORKER_DIED:
        return "worker-died";
    case RPC_WRONG_BUILD:
        return "wrong-build";
    case RPC_DAEMON_UNREACHABLE:
        return "daemon-unreachable";
    case RPC_FILE_ERROR:
        return "io-error";
    default:
        return "daemon-error";
    }
}

/* The path keeps its own bytes, which need not be UTF-8, so that a URI made of it finds the file. */
static cJSON *add_diagnostic(cJSON *array, const char *input)
{
    cJSON *diagnostic = cJSON_CreateObject();
    cJSON_AddStringToObject(diagnostic, "input", input);
    cJSON_AddItemToArray(array, diagnostic);
    return diagnostic;
}

void collect_diagnostics(cJSON *array, const char *input, const Answer *answer)
{
    const cJSON *holder = answer->code == RPC_OK ? answer->body : member(answer->body, "data");
    bool explained = answer->code == RPC_OK;
    for (const cJSON *given = first_element(holder, "diagnostics"); given; given = given->next) {
        cJSON *copy = add_diagnostic(array, input);
        for (const cJSON *item = cJSON_IsObject(given) ? given->child : NULL; item; item = item->next)
            cJSON_AddItemToObject(copy, item->string, cJSON_Duplicate(item, true));
        explained |= strcmp(text_member(given, "severity", "error"), "error") == 0;
    }
    if (!explained) {
        cJSON *error = add_diagnostic(array, input);
        cJSON_AddStringToObject(error, "severity", "error");
        cJSON_AddStringToObject(error, "code", error_code_name(answer->code));
        cJSON_AddStringToObject(error, "message", text_member(answer->body, "message", ""));
    }
}

cJSON *add_note(cJSON *diagnostic, const char *message)
{
    cJSON *notes = cJSON_GetObjectItemCaseSensitive(diagnostic, "notes");
    cJSON *note = cJSON_CreateObject();
    json_add_text(note, "message", message);
    cJSON_AddItemToArray(notes ? notes : cJSON_AddArrayToObject(diagnostic, "notes"), note);
    return note;
}

typedef struct Printer {
    Buffer *out;
    const Style *style;
    const char *input;
    const cJSON *last_shown; /* the place of this diagnostic whose source was shown last, or NULL */
    Buffer text;             /* not yet made safe */
} Printer;

static void flush(Printer *printer, const char *paint)
{
    if (paint)
        append_painted(printer->out, printer->style, paint, buffer_span(&printer->text));
    else
        append_printable(printer->out, buffer_span(&printer->text));
    buffer_clear(&printer->text);
}

static void end_line(Printer *printer)
{
    flush(printer, NULL);
    buffer_append_text(printer->out, "\n");
}

static const char *paint_for(const char *severity)
{
    if (strcmp(severity, "warning") == 0)
        return PAINT_WARNING;
    if (strcmp(severity, "remark") == 0)
        return PAINT_REMARK;
    return strcmp(severity, "note") == 0 ? PAINT_NOTE : PAINT_ERROR;
}

/* `place` is a diagnostic, a note or a frame. */
static void begin_line(Printer *printer, const cJSON *place, const char *severity)
{
    const char *source = text_member(place, "file", NULL);
    buffer_append_text(&printer->text, source ? source : printer->input);
    if (source && number_member(place, "line")) {
        buffer_printf(&printer->text, ":%u", number_member(place, "line"));
        if (number_member(place, "column"))
            buffer_printf(&printer->text, ":%u", number_member(place, "column"));
    }
    buffer_append_text(&printer->text, ": ");
    flush(printer, PAINT_BOLD);
    buffer_printf(&printer->text, "%s: ", severity);
    flush(printer, paint_for(severity));
}

static bool is_same_position(const cJSON *place, const cJSON *other)
{
    return strcmp(text_member(place, "file", ""), text_member(other, "file", "")) == 0 &&
           number_member(place, "line") == number_member(other, "line") &&
           number_member(place, "column") == number_member(other, "column");
}

static void print_context(Printer *printer, const cJSON *place)
{
    const char *source_line = text_member(place, "sourceLine", NULL);
    const char *instruction = text_member(place, "instruction", NULL);
    if (source_line && printer->style->shows_source) {
        if (printer->last_shown && is_same_position(place, printer->last_shown))
            return;
        printer->last_shown = place;
        append_excerpt(printer->out, printer->style, source_line, number_member(place, "line"),
                       number_member(place, "column"));
    } else if (instruction) {
        buffer_printf(&printer->text, "      | %s", instruction);
        end_line(printer);
    }
}

static void print_headline(Printer *printer, const cJSON *diagnostic)
{
    begin_line(printer, diagnostic, text_member(diagnostic, "severity", "error"));
    buffer_append_text(&printer->text, text_member(diagnostic, "message", ""));
    flush(printer, PAINT_BOLD);

    /* Many modules can come from one source, so the module is named as well. */
    bool has_offset = has_number(diagnostic, "wordOffset");
    if (has_offset)
        buffer_printf(&printer->text, " (at word %u", number_member(diagnostic, "wordOffset"));
    if (text_member(diagnostic, "file", NULL))
        buffer_printf(&printer->text, has_offset ? " of %s)" : " (in %s)", printer->input);
    else if (has_offset)
        buffer_append_text(&printer->text, ")");
    buffer_printf(&printer->text, " [%s]", text_member(diagnostic, "code", "unknown"));
    end_line(printer);
}

static void print_diagnostic(Printer *printer, const cJSON *diagnostic)
{
    printer->last_shown = NULL;
    print_headline(printer, diagnostic);
    print_context(printer, diagnostic);
    for (const cJSON *frame = first_element(diagnostic, "inlinedAt"); frame; frame = frame->next) {
        begin_line(printer, frame, "note");
        const char *function = text_member(frame, "function", NULL);
        if (function)
            buffer_printf(&printer->text, "called from `%s`", function);
        else
            buffer_append_text(&printer->text, "called from a function without a name");
        end_line(printer);
    }
    for (const cJSON *note = first_element(diagnostic, "notes"); note; note = note->next) {
        begin_line(printer, note, "note");
        buffer_append_text(&printer->text, text_member(note, "message", ""));
        if (!number_member(note, "line") && has_number(note, "wordOffset"))
            buffer_printf(&printer->text, " (at word %u)", number_member(note, "wordOffset"));
        end_line(printer);
        print_context(printer, note);
    }
}

void append_diagnostics(Buffer *out, const Style *style, const cJSON *array)
{
    Printer printer = {.out = out, .style = style};
    for (const cJSON *diagnostic = array->child; diagnostic; diagnostic = diagnostic->next) {
        const char *input = text_member(diagnostic, "input", "");
        printer.input = path_is_stdin(input) ? "<stdin>" : input;
        print_diagnostic(&printer, diagnostic);
    }
    buffer_free(&printer.text);
}
