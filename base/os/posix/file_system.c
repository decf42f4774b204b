#include "base/os/file_system.h"

#include "base/allocate.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int finish_stat(uv_fs_t *request, int result, uv_stat_t *status)
{
    if (result == 0)
        *status = request->statbuf;
    return fs_finish(request, result);
}

int os_stat(const char *path, uv_stat_t *status)
{
    uv_fs_t request;
    return finish_stat(&request, uv_fs_stat(NULL, &request, path, NULL), status);
}

int os_lstat(const char *path, uv_stat_t *status)
{
    uv_fs_t request;
    return finish_stat(&request, uv_fs_lstat(NULL, &request, path, NULL), status);
}

uv_file os_open(const char *path, int flags, int mode)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_open(NULL, &request, path, flags, mode, NULL));
}

int os_make_folder(const char *path, int mode)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_mkdir(NULL, &request, path, mode, NULL));
}

int os_remove_file(const char *path)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_unlink(NULL, &request, path, NULL));
}

int os_remove_folder(const char *path)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_rmdir(NULL, &request, path, NULL));
}

int os_list_folder(uv_fs_t *request, const char *path)
{
    return uv_fs_scandir(NULL, request, path, 0, NULL);
}

static char *finish_with_path(uv_fs_t *request, int status)
{
    char *path = status == 0 ? copy_string(request->ptr) : NULL;
    uv_fs_req_cleanup(request);
    return path;
}

char *os_read_link(const char *path)
{
    uv_fs_t request;
    return finish_with_path(&request, uv_fs_readlink(NULL, &request, path, NULL));
}

char *os_real_path(const char *path)
{
    uv_fs_t request;
    return finish_with_path(&request, uv_fs_realpath(NULL, &request, path, NULL));
}

int os_replace_file(const char *temporary, const char *path)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_rename(NULL, &request, temporary, path, NULL));
}

void os_copy_access_list(const char *from, const char *to)
{
    (void)from; /* POSIX has only modes */
    (void)to;
}

int os_write_some(uv_file file, uv_buf_t bytes)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_write(NULL, &request, file, &bytes, 1, -1, NULL));
}

char *os_cache_folder(void)
{
    const char *chosen = getenv("XDG_CACHE_HOME");
    if (chosen && chosen[0] == '/')
        return copy_string(chosen);
    char home[PATH_MAX];
    size_t size = sizeof home;
    return uv_os_homedir(home, &size) == 0 && home[0] == '/' ? format_string("%s/.cache", home) : NULL;
}
