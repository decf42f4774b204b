/* Files and positions as LSP writes them: percent-encoded URIs, lines from 0, and columns in UTF-16 units. */
#ifndef CLIENTS_LSP_POSITIONS_H
#define CLIENTS_LSP_POSITIONS_H

#include "clients/compile/sources.h"

/* The caller frees both. The path is NULL for anything but a file of this machine. */
char *uri_to_path(const char *uri);
char *path_to_uri(const char *path);

/* Part of one line. */
typedef struct EditorRange {
    uint32_t line;
    size_t start;
    size_t end;
} EditorRange;

/* `line` counts from 1. `part` is of that line's text, or absent for its start. `file` may be NULL. */
EditorRange range_of(const SourceFile *file, uint32_t line, Span part);

void write_position(Buffer *out, const char *name, uint32_t line, size_t character);
void write_range(Buffer *out, EditorRange range);

#endif
