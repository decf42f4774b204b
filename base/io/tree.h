/* Walks a tree of folders. A link to a folder counts as a file, or a walk could go round in circles. */
#ifndef BASE_IO_TREE_H
#define BASE_IO_TREE_H

#include "base/problem.h"
#include "base/string_list.h"

typedef struct TreeVisitor {
    void *context;
    bool (*enter_folder)(void *context, const char *path); /* optional; before it is read. False leaves it out */
    void (*visit_file)(void *context, const char *path);
    void (*leave_folder)(void *context, const char *path, int status); /* optional; with libuv's status of reading it */
    bool visits_hidden;                                                /* names that start with a dot */
} TreeVisitor;

void visit_tree(const char *root, const TreeVisitor *visitor);

/* Adds to `found` the paths, relative to `root` and sorted, of the files whose names are wanted. `skipped` is a folder
 * to leave out, or NULL. */
bool find_files(const char *root, const char *skipped, bool (*is_wanted)(const char *name), StringList *found,
                Problem *problem);

void remove_tree(const char *path);

#endif
