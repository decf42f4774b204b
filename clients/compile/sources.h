/* A shader and all that it includes, as they were at one moment.
 *
 * The includes are found by reading, since a compiler lists them only when it succeeds, and each in its own way.
 * Conditions are not evaluated, so there may be more than the compiler reads. */
#ifndef CLIENTS_COMPILE_SOURCES_H
#define CLIENTS_COMPILE_SOURCES_H

#include "base/buffer.h"
#include "base/io/audience.h"
#include "base/io/file_stamp.h"
#include "base/string_list.h"

#include <stdint.h>

typedef struct SourceFile {
    char *path;       /* absolute, and put together as the compiler will */
    char *canonical;  /* the same for every way to reach the file */
    StringList route; /* see path_route() */
    bool exists;      /* if not, this is a place where an include was looked for */
    bool is_unsaved;  /* `text` is an editor's, and differs from the file */
    FileStamp stamp;
    Buffer text;
    Span *lines;
    uint32_t line_count;
    size_t includer; /* the index of the first file that includes it */
    uint32_t include_line;
} SourceFile;

/* All zeroes is empty. */
typedef struct Sources {
    SourceFile *files; /* the shader comes first */
    size_t count;
    bool may_be_incomplete; /* the compiler may read a file that is not here, such as one that a macro names */
    bool lacks_an_include;  /* one is in none of the folders. It may be under a false condition */
} Sources;

/* An editor's buffers. `find` gives an absent span for a file that is not open. */
typedef struct OpenFiles {
    void *context;
    Span (*find)(void *context, const char *canonical);
} OpenFiles;

/* Replaces what `sources` held. The paths are absolute. `open_files` may be NULL. */
void sources_collect(Sources *sources, const char *shader, const StringList *include_folders,
                     const OpenFiles *open_files);
void sources_free(Sources *sources);

/* Frees each file's text and lines. What is left still tells which changes matter. */
void sources_drop_text(Sources *sources);

/* Whether any of the files may have changed, appeared or gone since they were collected. */
bool sources_may_have_changed(const Sources *sources);

/* Whether a change to this file or folder could change what the shader compiles to. */
bool sources_depend_on(const Sources *sources, const char *changed);

/* Who may read all of them. */
Audience sources_audience(const Sources *sources);

/* NULL if it is not one of those that exist. */
const SourceFile *sources_find(const Sources *sources, const char *canonical);

/* Whether writing to this path would replace one of them. */
bool sources_include(const Sources *sources, const char *path);

/* The text of a line, counted from 1, without its end. Absent if there is no such line. */
Span source_line(const SourceFile *file, uint32_t line);

#endif
