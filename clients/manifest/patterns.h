/* Finds the files that an element of "shaders" names. */
#ifndef CLIENTS_MANIFEST_PATTERNS_H
#define CLIENTS_MANIFEST_PATTERNS_H

#include "clients/manifest/reader.h"

/* Adds to `sources` what "source" matches and "skip" does not. Each pattern's matches are sorted. */
bool find_sources(ManifestReader *reader, Span shader, StringList *sources);

/* The absolute form of a path in the manifest. It keeps its dots, and so starts with the manifest's folder. The caller
 * frees it. */
char *manifest_path(const Manifest *manifest, const char *path);

#endif
