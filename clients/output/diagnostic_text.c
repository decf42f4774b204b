#include "clients/output/diagnostic_text.h"

#include "base/io/files.h"
#include "base/utf8.h"

#include <string.h>

typedef struct TextPrinter {
    Buffer *out;
    const Style *style;
    const char *input;
    const Annotation *last_shown; /* the place of this diagnostic whose source was shown last, or NULL */
    Buffer text;                  /* not yet made safe */
} TextPrinter;

static void flush(TextPrinter *printer, const char *paint)
{
    if (paint)
        append_painted(printer->out, printer->style, paint, buffer_span(&printer->text));
    else
        append_printable(printer->out, buffer_span(&printer->text));
    buffer_clear(&printer->text);
}

static void end_line(TextPrinter *printer)
{
    flush(printer, NULL);
    buffer_append_text(printer->out, "\n");
}

static void begin_line(TextPrinter *printer, const Annotation *place, const char *label, const char *paint)
{
    buffer_append_text(&printer->text, place->file ? place->file : printer->input);
    if (place->file && place->line) {
        buffer_printf(&printer->text, ":%u", place->line);
        if (place->column)
            buffer_printf(&printer->text, ":%u", place->column);
    }
    buffer_append_text(&printer->text, ": ");
    flush(printer, PAINT_BOLD);
    buffer_printf(&printer->text, "%s: ", label);
    flush(printer, paint);
}

static bool is_same_position(const Annotation *a, const Annotation *b)
{
    return strcmp(a->file ? a->file : "", b->file ? b->file : "") == 0 && a->line == b->line && a->column == b->column;
}

static void print_context(TextPrinter *printer, const Annotation *place)
{
    if (place->source_line && printer->style->shows_source) {
        if (printer->last_shown && is_same_position(place, printer->last_shown))
            return;
        printer->last_shown = place;
        append_excerpt(printer->out, printer->style, place->source_line, place->line, place->column);
    } else if (place->instruction) {
        buffer_printf(&printer->text, "      | %s", place->instruction);
        end_line(printer);
    }
}

static void print_headline(TextPrinter *printer, const OwnedDiagnostic *diagnostic)
{
    static const char *const paints[] = {
        [SEVERITY_ERROR] = PAINT_ERROR,
        [SEVERITY_WARNING] = PAINT_WARNING,
        [SEVERITY_REMARK] = PAINT_REMARK,
    };
    const Annotation *headline = &diagnostic->headline;
    begin_line(printer, headline, severity_name(diagnostic->severity), paints[diagnostic->severity]);
    buffer_append_text(&printer->text, headline->message);
    flush(printer, PAINT_BOLD);

    /* Many modules can come from one source, so the module is named as well. */
    bool has_offset = headline->word_offset != NO_WORD_OFFSET;
    if (has_offset)
        buffer_printf(&printer->text, " (at word %u", headline->word_offset);
    if (headline->file)
        buffer_printf(&printer->text, has_offset ? " of %s)" : " (in %s)", printer->input);
    else if (has_offset)
        buffer_append_text(&printer->text, ")");
    buffer_printf(&printer->text, " [%s]", diagnostic->code);
    end_line(printer);
    print_context(printer, headline);
}

static void print_caller(TextPrinter *printer, const Annotation *frame)
{
    begin_line(printer, frame, "note", PAINT_NOTE);
    if (frame->function)
        buffer_printf(&printer->text, "called from `%s`", frame->function);
    else
        buffer_append_text(&printer->text, "called from a function without a name");
    end_line(printer);
}

static void print_note(TextPrinter *printer, const Annotation *note)
{
    begin_line(printer, note, "note", PAINT_NOTE);
    buffer_append_text(&printer->text, note->message);
    if (!note->line && note->word_offset != NO_WORD_OFFSET)
        buffer_printf(&printer->text, " (at word %u)", note->word_offset);
    end_line(printer);
    print_context(printer, note);
}

void append_diagnostic(Buffer *out, const Style *style, const char *input, const OwnedDiagnostic *diagnostic)
{
    TextPrinter printer = {.out = out, .style = style, .input = path_is_stdin(input) ? "<stdin>" : input};
    print_headline(&printer, diagnostic);
    for (size_t i = 0; i < diagnostic->inlined_at.count; i++)
        print_caller(&printer, &diagnostic->inlined_at.items[i]);
    for (size_t i = 0; i < diagnostic->notes.count; i++)
        print_note(&printer, &diagnostic->notes.items[i]);
    buffer_free(&printer.text);
}
