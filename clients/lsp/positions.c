#include "clients/lsp/positions.h"

#include "base/allocate.h"
#include "base/os/path_syntax.h"
#include "base/utf8.h"
#include "protocol/json_writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* NULL if it would hold a NUL. */
static char *decode(const char *rest)
{
    char *path = allocate(strlen(rest) + 1);
    for (size_t length = 0; *rest; length++) {
        bool is_escape = rest[0] == '%' && isxdigit((uint8_t)rest[1]) && isxdigit((uint8_t)rest[2]);
        path[length] = (char)(is_escape ? strtol((char[]){rest[1], rest[2], '\0'}, NULL, 16) : *rest);
        rest += is_escape ? 3 : 1;
        if (!path[length]) {
            free(path);
            return NULL;
        }
    }
    return path;
}

/* On Windows, file:///c%3A/x has a drive, and file://server/share/x is a path too. */
char *uri_to_path(const char *uri)
{
    if (!has_prefix(uri, "file:/"))
        return NULL;
    const char *rest = uri + strlen("file:");
    rest += has_prefix(rest, "///") ? 2 : has_prefix(rest, "//localhost/") ? strlen("//localhost") : 0;
    char *path = decode(rest);
    if (path && path[1] != '/' && path[1] != '\\' && os_is_absolute(path + 1))
        memmove(path, path + 1, strlen(path));
    if (path && path[1] == '/' && os_root_length(path) == 1) {
        free(path);
        return NULL;
    }
    return path;
}

char *path_to_uri(const char *path)
{
    Buffer uri = {0};
    bool has_drive = path[0] != '/' && os_is_absolute(path);
    if (has_drive) /* as Visual Studio Code spells it */
        buffer_printf(&uri, "file:///%c", tolower((uint8_t)*path++));
    else
        buffer_append_text(&uri, os_root_length(path) > 1 ? "file:" : "file://");
    for (const uint8_t *byte = (const uint8_t *)path; *byte; byte++)
        buffer_printf(&uri, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    char *text = copy_span(buffer_span(&uri));
    buffer_free(&uri);
    return text;
}

static size_t utf16_length(Span text)
{
    size_t units = 0;
    while (text.size > 0) {
        size_t size = utf8_character_length(text);
        units += size == 4 ? 2 : 1;
        text = span_after(text, size > 0 ? size : 1);
    }
    return units;
}

EditorRange range_of(const SourceFile *file, uint32_t line, Span part)
{
    Span text = source_line(file, line);
    size_t start = part.data ? utf16_length((Span){text.data, (size_t)(part.data - text.data)}) : 0;
    size_t end = part.data ? utf16_length((Span){text.data, (size_t)(part.data - text.data) + part.size}) : 0;
    return (EditorRange){line > 0 ? line - 1 : 0, start, end};
}

void write_position(Buffer *out, const char *name, uint32_t line, size_t character)
{
    json_open_object(out, name);
    json_write_count(out, "line", line);
    json_write_count(out, "character", character);
    json_close_object(out);
}

void write_range(Buffer *out, EditorRange range)
{
    json_open_object(out, "range");
    write_position(out, "start", range.line, range.start);
    write_position(out, "end", range.line, range.end);
    json_close_object(out);
}
