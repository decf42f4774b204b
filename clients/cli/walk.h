/* Finds files under a folder. Links to files are followed, and links to folders are not. */
#ifndef CLIENTS_CLI_WALK_H
#define CLIENTS_CLI_WALK_H

#include "protocol/optimize_params.h"

/* Adds to `found` the paths, relative to `root` and sorted, of the files whose names are wanted. `skipped` is a folder
 * to leave out, or NULL. */
bool find_files(const char *root, const char *skipped, bool (*is_wanted)(const char *name), StringPool *found,
                Problem *problem);

#endif
