#include "clients/compile/places.h"

#include "base/io/paths.h"
#include "clients/compile/lexer.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_QUOTED_LINE = 1000,
};

/* glslang gives no column, but starts with the token at fault, in quotes. */
static Span quoted_token(const char *message)
{
    const char *end = message && message[0] == '\'' ? strstr(message + 1, "' :") : NULL;
    return end ? (Span){message + 1, (size_t)(end - message) - 1} : (Span){0};
}

void resolve_place(Annotation *place, const Sources *sources, const CompilerResult *compiled, MemoryRegion *memory)
{
    if (!place->file)
        return;
    char *path = compiled_source_path(place->file, sources, compiled);
    const SourceFile *file = sources_find(sources, path);
    if (file || path_exists(path))
        place->file = region_copy_text(memory, path);
    free(path);

    Span line = source_line(file, place->line);
    Span token = find_word(line, quoted_token(place->message));
    if (token.data && !place->column)
        place->column = (uint32_t)(token.data - line.data) + 1;
    if (line.data && line.size <= LONGEST_QUOTED_LINE)
        place->source_line = region_copy_as_utf8(memory, line);
}

typedef struct Resolution {
    const Sources *sources;
    const CompilerResult *compiled;
} Resolution;

static void resolve_visited(void *context, Annotation *place, MemoryRegion *memory)
{
    const Resolution *resolution = context;
    resolve_place(place, resolution->sources, resolution->compiled, memory);
}

void resolve_places(DiagnosticList *list, const Sources *sources, const CompilerResult *compiled)
{
    diagnostics_visit_places(list, resolve_visited, &(Resolution){sources, compiled});
}
