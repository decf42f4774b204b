/* How the system writes paths. Nothing here looks at a disk. base/io/paths.h builds on it. */
#ifndef BASE_OS_PATH_SYNTAX_H
#define BASE_OS_PATH_SYNTAX_H

#include "base/span.h"

/* What may stand between the parts of a path. '/' always may, and is what this program writes. */
extern const char os_separators[];

/* What stands between the folders of a variable such as PATH. */
extern const char os_list_separator[];

/* How the name of a program's file ends: "" or ".exe". */
extern const char os_program_suffix[];

/* The length of the start that no part can be taken off: "/", and on Windows "C:/", "C:" or "//server/share/". It is 0
 * for a path that may be joined to a folder. */
size_t os_root_length(const char *path);

/* Whether it means the same in every working folder, which on Windows "/a" and "C:a" do not. */
bool os_is_absolute(const char *path);

/* Whether two paths, or parts of paths, are spelt alike. Windows ignores case, and the kind of slash. */
bool os_paths_equal(Span a, Span b);

/* Takes over `path`, and returns the one text that stands for all that os_paths_equal() to it. */
char *os_fold_path(char *path);

/* Where an absolute path lies in a `mirror` folder that stands for all the roots. The second takes what follows the
 * mirror and its slash, and goes back. The caller frees either. */
char *os_path_in_mirror(const char *mirror, const char *path);
char *os_path_from_mirror(const char *rest);

#endif
