/* How a shader is compiled and optimized: the manifest's word, then the shader's own, then the command line's. */
#ifndef CLIENTS_MANIFEST_SETTINGS_H
#define CLIENTS_MANIFEST_SETTINGS_H

#include "clients/manifest/reader.h"

bool read_options(ManifestReader *reader, const ManifestLevel *top, const ManifestLevel *own, Options *options);

/* For the source at `path`, whose name may give the language. */
bool read_compile_options(ManifestReader *reader, const ManifestLevel *top, const ManifestLevel *own, const char *path,
                          CompileOptions *options);

/* Applies one member of "entries". */
bool read_entry_point(ManifestReader *reader, Span name, Span stage, const char *path, CompileOptions *options);

#endif
