/* Paths, and what is at them. The caller frees each path that is returned as `char *`.
 *
 * All of these take paths as the system writes them. Those that they make absolute have '/' on every system. */
#ifndef BASE_IO_PATHS_H
#define BASE_IO_PATHS_H

#include "base/os/path_syntax.h"
#include "base/string_list.h"

#include <stdbool.h>
#include <stdint.h>

/* The mode of what is there, or 0 if nothing is. The second does not follow a link. */
uint64_t path_mode(const char *path);
uint64_t path_own_mode(const char *path);

bool path_is_stdin(const char *path);
bool path_is_stdout(const char *path);
bool path_is_folder(const char *path);
bool path_is_real_folder(const char *path); /* and not a link to one */
bool path_exists(const char *path);

/* By their text alone, in which Windows ignores case and the kind of slash. */
bool paths_equal(const char *a, const char *b);
bool path_ends_with(const char *path, const char *suffix);

/* Whether it is a device or a pipe, such as /dev/null: something to write into rather than to replace. */
bool path_is_special(const char *path);

const char *path_last_part(const char *path);

char *path_join(const char *folder, const char *name);

/* Makes every separator a '/', in place, as a name that is published or stored must have it. Returns `path`. */
char *path_to_slashes(char *path);

/* The same text for all paths that name one file, whether or not it exists yet. */
char *path_canonical(const char *path);

/* With all links followed, or NULL if there is nothing at the path. */
char *path_resolved(const char *path);

/* Keeps the links that it can, so that it goes on naming whatever they come to point at. */
char *path_absolute(const char *path);

/* These take absolute paths. */
char *path_folder(const char *path);

/* Each link on the way to a file, and last the file, whether or not it exists. Each is named in its canonical folder,
 * which is how a change to it is reported. */
StringList path_route(const char *path);

/* Whether a change to this file or folder could change what is at the end of the route. */
bool route_passes(const StringList *route, const char *path);

/* The canonical folder with the last part as it is. */
char *path_entry(const char *path);

/* Takes dots at their word, whatever links there are. NULL if they climb above the root. */
char *path_without_dots(const char *path);

/* A relative path from one canonical folder to a canonical path; or that path itself, if it has another root. */
char *path_relative(const char *folder, const char *path);

/* What follows `folder` in `path`, or "" for the folder itself. NULL if `path` is elsewhere. */
const char *path_within(const char *path, const char *folder);

#endif
