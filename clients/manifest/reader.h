/* Reads the values of a manifest, and refuses a wrong one with its line. */
#ifndef CLIENTS_MANIFEST_READER_H
#define CLIENTS_MANIFEST_READER_H

#include "clients/manifest/manifest.h"
#include "protocol/json.h"

typedef struct ManifestReader {
    const ManifestRequest *request;
    Manifest *manifest;
    Span text;
    Problem *problem;
} ManifestReader;

/* What may be said of all shaders, or of one. Each is absent if it is not said. */
typedef struct ManifestLevel {
    Span whole;
    Span include;
    Span defines;
    Span axes;
    Span spec_axes;
    Span exclude;
    Span entry;
    Span entries;
    Span stage;
    Span language;
    Span shader_model;
    Span compiler_flags;
    Span compiler_debug_info;
    Span options;
} ManifestLevel;

/* `where` is a part of the text. Returns false. */
bool refuse_at(ManifestReader *reader, Span where, const char *format, ...) PRINTF_LIKE(3);

/* Gives the problem that another function has just stated its line. Returns false. */
bool place_problem(ManifestReader *reader, Span where);

/* These last as long as the manifest. */
void *manifest_allocate(ManifestReader *reader, size_t count, size_t size);
const char *manifest_keep(ManifestReader *reader, char *text);

/* `what` is for messages. A name that the object has twice is refused. */
bool expect_object(ManifestReader *reader, Span value, const char *what);
bool expect_array(ManifestReader *reader, Span value, const char *what);

/* The same, for an object whose names must be in a list that NULL ends. */
bool expect_members(ManifestReader *reader, Span value, const char *what, const char *const *names);

/* The same, for an object that may have those of a level too. */
bool read_level(ManifestReader *reader, Span value, const char *what, const char *const *names, ManifestLevel *level);

/* Without the spaces around it. Gives NULL, and a problem, for an empty string or one with a control character. */
const char *read_word(ManifestReader *reader, Span value, const char *what);

/* The same, with forward slashes. */
const char *read_path(ManifestReader *reader, Span value, const char *what);

/* Walks over the elements of an array, or over any other value as if it were the only element of one. */
typedef struct OneOrMany {
    Span single;
    JsonCursor elements;
} OneOrMany;

OneOrMany one_or_many(Span value);
bool next_of(OneOrMany *items, Span *item);

#endif
