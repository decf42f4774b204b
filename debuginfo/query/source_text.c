#include "debuginfo/query/source_text.h"

#include "base/span.h"

#include <string.h>

enum {
    LONGEST_LINE = 1000,
};

void source_text_append(Arena *arena, SourceText *source, const char *piece)
{
    if (piece)
        text_append(arena, &source->text, piece, strlen(piece));
}

/* glslang may put comments before the source, and end them with `#line 1`. After any other #line directive a number no
 * longer says which line is meant, and no text is better than the wrong one. */
void source_text_index(Arena *arena, SourceText *source)
{
    if (!source->text.count)
        return;
    const char *text = source->text.items;
    bool in_prologue = has_prefix(text, "// OpModuleProcessed");
    for (const char *line = text; line;) {
        vec_push(arena, source->line_starts, (uint32_t)(line - text));
        if (*line == '#' && has_prefix(line, "#line")) {
            source->line_starts.count = 0;
            if (!in_prologue)
                return;
            in_prologue = false;
        }
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
}

const char *source_text_line(Arena *arena, const SourceText *source, uint32_t line)
{
    if (!line || line > source->line_starts.count)
        return NULL;
    const char *start = source->text.items + source->line_starts.items[line - 1];
    size_t length = strcspn(start, "\r\n");
    return length <= LONGEST_LINE ? memcpy(arena_alloc(arena, length + 1), start, length) : NULL;
}
