#include "base/io/files.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/os/interruption.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    READ_SIZE = 64 * 1024,
    LARGEST_INPUT = 1 << 30, /* far above any module; stops an endless stream before it exhausts memory */
    NEW_FILE_MODE = 0666,    /* both less the umask */
    NEW_FOLDER_MODE = 0777,
    PRIVATE_FILE_MODE = 0600,
};

#define TEMPORARY_PREFIX ".spvopt-"
#define TEMPORARY_SUFFIX ".tmp"

int file_status(const char *path, uv_stat_t *status)
{
    if (!path_is_stdin(path))
        return os_stat(path, status);
    uv_fs_t request;
    int result = fs_finish(&request, uv_fs_fstat(NULL, &request, STANDARD_INPUT, NULL));
    if (result == 0)
        *status = request.statbuf;
    return result;
}

uint64_t file_size(const char *path)
{
    uv_stat_t status;
    return !path_is_stdin(path) && os_stat(path, &status) == 0 ? status.st_size : 0;
}

static int read_to_end(uv_file file, size_t limit, Buffer *contents)
{
    uv_fs_t request;
    int status = fs_finish(&request, uv_fs_fstat(NULL, &request, file, NULL));
    if (status < 0)
        return status;
    if (request.statbuf.st_size > limit)
        return UV_EFBIG;
    buffer_reserve(contents, (size_t)request.statbuf.st_size + 1); /* the extra byte lets the last read find the end */

    while (contents->size <= limit) {
        char *room = buffer_reserve(contents, contents->size < contents->capacity ? 1 : READ_SIZE);
        if (!room)
            return UV_ENOMEM;
        ssize_t count = file_read_some(file, room, contents->capacity - contents->size);
        if (count <= 0)
            return (int)count;
        contents->size += (size_t)count;
    }
    return UV_EFBIG;
}

int read_file_within(const char *path, size_t limit, Buffer *contents)
{
    uv_file file = file_open(path, UV_FS_O_RDONLY, 0);
    return file < 0 ? file : file_close(file, read_to_end(file, limit, contents));
}

int read_file(const char *path, Buffer *contents)
{
    buffer_clear(contents);
    return path_is_stdin(path) ? read_to_end(STANDARD_INPUT, LARGEST_INPUT, contents)
                               : read_file_within(path, LARGEST_INPUT, contents);
}

/* It is beside the file, because only a rename within one file system is atomic. */
static uv_file create_temporary(const char *path, int mode, char **temporary)
{
    static atomic_uint serial;
    int folder_length = (int)(path_last_part(path) - path);
    for (;;) {
        *temporary = format_string("%.*s" TEMPORARY_PREFIX "%d-%u" TEMPORARY_SUFFIX, folder_length, path,
                                   uv_os_getpid(), serial++);
        uv_file file = file_open(*temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, mode);
        if (file != UV_EEXIST)
            return file;
        free(*temporary);
    }
}

bool is_abandoned_temporary(const char *path)
{
    Span name = span_of(path_last_part(path));
    if (!span_starts_with(name, TEMPORARY_PREFIX) || !path_ends_with(path, TEMPORARY_SUFFIX))
        return false;
    name = span_after(name, strlen(TEMPORARY_PREFIX));
    size_t process = 0;
    return span_to_size(span_take_until(&name, '-'), &process) && process > 0 && process <= INT32_MAX &&
           uv_kill((int)process, 0) == UV_ESRCH;
}

/* `old_mode` is 0 if the file is new. */
static int replace_file(const char *path, uint64_t old_mode, Span contents, Audience audience)
{
    char *temporary = NULL;
    interruption_hold();
    /* Whoever opens a file keeps it open, so one whose readers are limited must start as private. */
    bool is_ordinary = old_mode == 0 && audience.readers == READERS_EVERYONE;
    uv_file file = create_temporary(path, is_ordinary ? NEW_FILE_MODE : PRIVATE_FILE_MODE, &temporary);
    int status = file;
    if (file >= 0) {
        if (old_mode != 0)
            os_copy_access_list(path, temporary);
        if (!is_ordinary)
            audience_admit(audience, file, old_mode);
        status = file_close(file, file_write_all(file, contents));
        if (status == 0)
            status = os_replace_file(temporary, path);
        if (status < 0)
            os_remove_file(temporary);
    }
    interruption_release();
    free(temporary);
    return status;
}

int write_file_for(const char *path, Span contents, Audience audience)
{
    if (path_is_stdout(path))
        return file_write_all(STANDARD_OUTPUT, contents);
    uint64_t mode = path_own_mode(path);
    bool is_link = S_ISLNK(mode);
    if (is_link)
        mode = path_mode(path);
    if (mode != 0 && !S_ISREG(mode)) {
        uv_file file = file_open(path, UV_FS_O_WRONLY, 0);
        return file < 0 ? file : file_close(file, file_write_all(file, contents));
    }

    /* A link stays a link: it is its target that is replaced. */
    char *target = is_link ? path_resolved(path) : NULL;
    int status = replace_file(target ? target : path, mode, contents, audience);
    free(target);
    return status;
}

/* Folders are made only once a write has shown that they are missing, which is rare. */
int write_file_and_folders(const char *path, Span contents, Audience audience)
{
    int status = write_file_for(path, contents, audience);
    if (status != UV_ENOENT)
        return status;
    status = make_parent_folders(path);
    return status < 0 ? status : write_file_for(path, contents, audience);
}

int make_parent_folders(const char *path)
{
    char *folder = copy_string(path);
    int status = 0;
    for (char *end = folder + os_root_length(folder); status == 0 && (end = strpbrk(end, os_separators)); end++) {
        *end = '\0';
        status = os_make_folder(folder, NEW_FOLDER_MODE);
        if (status < 0 && path_is_folder(folder))
            status = 0;
        *end = '/';
    }
    free(folder);
    return status;
}
