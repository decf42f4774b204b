/* A line of source, with a caret under one of its characters. */
#include "clients/output/diagnostic_text.h"

#include "base/os/terminal.h"
#include "base/utf8.h"

#include <string.h>

#define ELLIPSIS "..."

enum {
    TAB_STOP = 8,
    ELLIPSIS_CELLS = sizeof ELLIPSIS - 1,
    FEWEST_CELLS = 24, /* a narrower terminal may as well wrap */
};

static Span first_character(Span text)
{
    size_t length = utf8_character_length(text);
    return (Span){text.data, length > 0 ? length : 1};
}

uint32_t column_in_characters(const char *source_line, uint32_t column)
{
    uint32_t characters = 1;
    size_t next_byte = 1;
    for (Span rest = span_of(source_line); rest.size > 0; characters++) {
        Span character = first_character(rest);
        /* In a diagnostic, each byte that was not UTF-8 became one of these. */
        next_byte += span_equals(character, UTF8_REPLACEMENT_CHARACTER) ? 1 : character.size;
        if (next_byte > column)
            return characters;
        rest = span_after(rest, character.size);
    }
    return characters + (uint32_t)(column - next_byte);
}

/* Goes through a line as a terminal is to show it. */
typedef struct Glyphs {
    Span rest;
    Buffer text;  /* of the current character */
    size_t start; /* its first cell */
    size_t end;
} Glyphs;

static bool next_glyph(Glyphs *glyphs)
{
    buffer_clear(&glyphs->text);
    glyphs->start = glyphs->end;
    if (glyphs->rest.size == 0) {
        buffer_free(&glyphs->text);
        return false;
    }
    Span character = first_character(glyphs->rest);
    glyphs->rest = span_after(glyphs->rest, character.size);
    if (*character.data == '\t')
        buffer_printf(&glyphs->text, "%*s", (int)(TAB_STOP - glyphs->start % TAB_STOP), "");
    else
        append_printable(&glyphs->text, character);
    bool is_itself = character.size > 1 && glyphs->text.size == character.size;
    glyphs->end += is_itself ? os_character_width(utf8_code_point(character)) : glyphs->text.size;
    return true;
}

typedef struct Cells {
    size_t start;
    size_t end;
} Cells;

/* Returns the width of the line. A column past the line's end is of some other text, and is ignored. */
static size_t measure(const char *source_line, uint32_t column, Cells *marked)
{
    size_t wanted = column > 0 ? column_in_characters(source_line, column) : 0;
    size_t indentation = strspn(source_line, " \t");
    size_t statement = 0;
    *marked = (Cells){0};
    Glyphs glyphs = {.rest = span_of(source_line)};
    for (size_t count = 1; next_glyph(&glyphs); count++) {
        if (count == indentation + 1)
            statement = glyphs.start;
        if (count == wanted)
            *marked = (Cells){glyphs.start, glyphs.start + 1};
    }
    if (marked->end == 0)
        *marked = (Cells){statement, glyphs.end};
    return glyphs.end;
}

/* A line that wrapped would leave its caret under the wrong text. */
static Cells choose_window(size_t line_cells, size_t room, size_t caret)
{
    if (line_cells <= room)
        return (Cells){0, line_cells};
    size_t cells = room - ELLIPSIS_CELLS - ELLIPSIS_CELLS;
    size_t start = caret > cells / 2 ? caret - cells / 2 : 0;
    if (start + cells > line_cells)
        start = line_cells - cells;
    return (Cells){start, start + cells};
}

static void append_window(Buffer *out, const char *source_line, Cells window)
{
    buffer_append_text(out, window.start > 0 ? ELLIPSIS : "");
    Glyphs glyphs = {.rest = span_of(source_line)};
    while (next_glyph(&glyphs)) {
        if (glyphs.start >= window.start && glyphs.end <= window.end)
            buffer_append(out, buffer_span(&glyphs.text));
        else if (glyphs.start < window.start && glyphs.end > window.start)
            buffer_printf(out, "%*s", (int)(glyphs.end - window.start), "");
    }
    buffer_append_text(out, glyphs.end > window.end ? ELLIPSIS "\n" : "\n");
}

void append_excerpt(Buffer *out, const Style *style, const char *source_line, uint32_t line, uint32_t column)
{
    if (span_trim(span_of(source_line)).size == 0)
        return;
    size_t size_before = out->size;
    buffer_printf(out, "%5u | ", line);
    size_t gutter = out->size - size_before;

    Cells marked;
    size_t line_cells = measure(source_line, column, &marked);
    size_t room = style->width >= gutter + FEWEST_CELLS ? style->width - gutter : SIZE_MAX;
    Cells window = choose_window(line_cells, room, marked.start);
    append_window(out, source_line, window);

    size_t indentation = marked.start - window.start + (window.start > 0 ? ELLIPSIS_CELLS : 0);
    buffer_printf(out, "%*s%*s", (int)gutter, "| ", (int)indentation, "");
    Buffer marks = {0};
    for (size_t cell = marked.start; cell < marked.end && cell < window.end; cell++)
        buffer_append_text(&marks, cell == marked.start ? "^" : "~");
    append_painted(out, style, PAINT_CARET, buffer_span(&marks));
    buffer_append_text(out, "\n");
    buffer_free(&marks);
}
