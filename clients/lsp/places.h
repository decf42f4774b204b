/* Files and positions as LSP writes them: percent-encoded URIs, lines from 0, and columns in UTF-16 units. */
#ifndef CLIENTS_LSP_PLACES_H
#define CLIENTS_LSP_PLACES_H

#include "clients/compile/sources.h"

/* The caller frees both. The path is NULL for anything but a file of this machine. */
char *uri_to_path(const char *uri);
char *path_to_uri(const char *path);

/* `byte` points into the text of `line`, which counts from 1, or at its end. NULL means its start. */
cJSON *position_to_json(const SourceFile *file, uint32_t line, const char *byte);

/* `part` is of that line's text, or absent. `file` may be NULL. */
cJSON *range_to_json(const SourceFile *file, uint32_t line, Span part);

#endif
