/* The calls that take a path. They are libuv's, but that on Windows they also take paths of any length, know devices,
 * and wait for other programs to let go of a file. Those that return an int give a libuv status. */
#ifndef BASE_OS_FILE_SYSTEM_H
#define BASE_OS_FILE_SYSTEM_H

#include "base/span.h"

#include <sys/stat.h>
#include <uv.h>

/* libuv gives POSIX's modes everywhere, but not all of their names. */
#ifndef S_ISREG
#define S_ISREG(mode) (((mode)&S_IFMT) == S_IFREG)
#define S_ISDIR(mode) (((mode)&S_IFMT) == S_IFDIR)
#endif
#ifndef S_ISLNK
#define S_ISLNK(mode) (((mode)&S_IFMT) == S_IFLNK)
#endif

/* Takes the status of a synchronous call, and releases its request. */
static inline int fs_finish(uv_fs_t *request, int status)
{
    uv_fs_req_cleanup(request);
    return status;
}

/* The second does not follow a link. */
int os_stat(const char *path, uv_stat_t *status);
int os_lstat(const char *path, uv_stat_t *status);

uv_file os_open(const char *path, int flags, int mode);
int os_make_folder(const char *path, int mode);
int os_remove_file(const char *path);
int os_remove_folder(const char *path);

/* As uv_fs_scandir(). */
int os_list_folder(uv_fs_t *request, const char *path);

/* Both give a path to free, with '/' between its parts, or NULL. */
char *os_read_link(const char *path);
char *os_real_path(const char *path);

/* Gives `temporary` the name `path`, in one step, even if a file of that name is being read. */
int os_replace_file(const char *temporary, const char *path);

/* Gives `to` those limits on who may use `from` that a mode cannot express. */
void os_copy_access_list(const char *from, const char *to);

/* Returns the count of bytes written. A console gets them as UTF-8, whatever its code page. */
int os_write_some(uv_file file, uv_buf_t bytes);

/* Where programs keep what they can make again: $XDG_CACHE_HOME, or else ~/.cache, or on Windows the user's local
 * application data. The caller frees the path. NULL if the user has no such place. */
char *os_cache_folder(void);

#endif
