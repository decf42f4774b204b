/* What the sources for Windows share. libspvopt runs these, so they give NULL if there is no memory. The caller frees
 * each text. */
#ifndef BASE_OS_WINDOWS_WIN32_H
#define BASE_OS_WINDOWS_WIN32_H

#include "base/span.h"

#include <uv.h>

enum {
    SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
    LONGEST_PATH = 32768, /* in UTF-16 units, with its NUL */
};

/* Between UTF-8 and UTF-16. A name with half a surrogate pair survives both. `length` may be -1. */
wchar_t *widen(const char *text);
char *narrow(const wchar_t *text, ssize_t length);

/* The full path, in the form that lifts the limit on its length if it is near that. */
wchar_t *wide_path(const char *path);

/* GetLastError(), as a libuv status. */
int last_status(void);

/* The value of an environment variable. */
wchar_t *wide_variable(const wchar_t *name);

/* The folder of this program, or of the library that holds this code, with a backslash at its end. */
wchar_t *folder_of_module(bool is_program);

/* The path of the program that `name` stands for, in a folder of the PATH. Unlike Windows, it does not look in the
 * working folder, which may hold anything that was checked out. `endings` ends with NULL. */
char *search_path(const char *name, const char *const *endings);

/* The security identifier of this process's user, as text. */
char *user_sid(void);

/* The system's path for the named pipe. */
wchar_t *pipe_path(const char *name);

/* Anybody can make a pipe of any name first, but only an administrator can give it another user as its owner. */
bool pipe_belongs_to_user(HANDLE pipe);

/* Hands `handle` over to `pipe`, or closes it. Returns a libuv status. */
int adopt_pipe(uv_pipe_t *pipe, HANDLE handle);

#endif
