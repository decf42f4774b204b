/* What building from sources needs of paths and folders, beyond clients/cli/files.h. The caller frees the paths. */
#ifndef CLIENTS_COMPILE_PATHS_H
#define CLIENTS_COMPILE_PATHS_H

#include "protocol/buffer.h"

char *copy_span(Span span);

/* These take absolute paths. */
char *path_folder(const char *path);

/* The canonical folder with the last part as it is, which is how a change to a link is reported. */
char *path_entry(const char *path);

/* Takes dots at their word, whatever links there are. NULL if they climb above the root. */
char *path_without_dots(const char *path);

/* What follows `folder` in `path`, or "" for the folder itself. NULL if `path` is elsewhere. */
const char *path_within(const char *path, const char *folder);

typedef struct TreeVisitor {
    void *context;
    bool (*enter_folder)(void *context, const char *path); /* before it is read; false leaves it out */
    void (*visit_file)(void *context, const char *path);
} TreeVisitor;

/* Leaves out names that start with a dot, links to folders, and what cannot be read. */
void visit_tree(const char *root, const TreeVisitor *visitor);

/* Follows no link. */
void remove_tree(const char *path);

#endif
