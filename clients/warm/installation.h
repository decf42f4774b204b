/* Where a compiler's files are. */
#ifndef CLIENTS_WARM_INSTALLATION_H
#define CLIENTS_WARM_INSTALLATION_H

#include "base/io/file_stamp.h"
#include "base/string_list.h"

/* All zeroes is a compiler that was not found. The paths have all links followed. */
typedef struct Installation {
    char *program;
    StringList libraries; /* the shared ones that do the program's work */
    FileStamp *stamps;    /* of each library, and then of the program */
} Installation;

/* Finds what running `name` would now start, and says whether that may differ from what `installation` held. It costs a
 * few system calls if it does not. */
bool installation_update(Installation *installation, const char *name);
void installation_free(Installation *installation);

/* Whether running `name` would start something else by now. */
bool installation_has_changed(const Installation *installation, const char *name);

/* Whether the program is a script, which may run anything, with any flags. */
bool is_script(const char *program);

/* The last part of the path, without "lib". */
const char *library_stem(const char *path);

#endif
