#include "clients/cli/files.h"

#include "clients/cli/interruption.h"
#include "protocol/file_io.h"
#include "protocol/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    READ_SIZE = 64 * 1024,
    LARGEST_INPUT = 1 << 30, /* far above any module; stops an endless stream before it exhausts memory */
    NEW_FILE_MODE = 0666,    /* both less the umask */
    NEW_FOLDER_MODE = 0777,
    PRIVATE_FILE_MODE = 0600,
};

/* Takes the status of a synchronous call, and releases its request. */
static int finish(uv_fs_t *request, int status)
{
    uv_fs_req_cleanup(request);
    return status;
}

/* 0 if there is nothing at the path. */
static uint64_t mode_of(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_stat(NULL, &request, path, NULL)) == 0 ? request.statbuf.st_mode : 0;
}

/* The same, of a link itself. */
static uint64_t own_mode_of(const char *path)
{
    uv_fs_t request;
    return finish(&request, uv_fs_lstat(NULL, &request, path, NULL)) == 0 ? request.statbuf.st_mode : 0;
}

bool path_is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

bool path_is_stdout(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

bool path_is_folder(const char *path)
{
    return S_ISDIR(mode_of(path));
}

bool path_is_real_folder(const char *path)
{
    return S_ISDIR(own_mode_of(path));
}

bool path_exists(const char *path)
{
    return mode_of(path) != 0;
}

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

bool path_is_special(const char *path)
{
    uint64_t mode = mode_of(path);
    return mode != 0 && !S_ISREG(mode) && !S_ISDIR(mode);
}

const char *path_last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_join(const char *folder, const char *name)
{
    return format_string(*path_last_part(folder) ? "%s/%s" : "%s%s", folder, name);
}

static char *real_path(const char *path)
{
    uv_fs_t request;
    char *real = uv_fs_realpath(NULL, &request, path, NULL) == 0 ? copy_string(request.ptr) : NULL;
    uv_fs_req_cleanup(&request);
    return real;
}

/* Resolves the longest start of the path that exists, and tells where the rest begins. */
static char *resolve_existing_start(const char *path, const char **rest)
{
    for (size_t length = strlen(path);; length--) {
        if (length > 0 && path[length] != '\0' && path[length - 1] != '/')
            continue;
        char *start = length > 0 ? format_string("%.*s", (int)length, path) : copy_string(".");
        char *real = real_path(start);
        if (real || length == 0) {
            *rest = path + length;
            if (!real)
                return start;
            free(start);
            return real;
        }
        free(start);
    }
}

char *path_canonical(const char *path)
{
    const char *rest = NULL;
    char *canonical = resolve_existing_start(path, &rest);
    /* What does not exist yet holds no links, so its dots can be taken at their word. */
    for (rest += strspn(rest, "/"); *rest; rest += strspn(rest, "/")) {
        Span part = {rest, strcspn(rest, "/")};
        rest += part.size;
        char *slash = strrchr(canonical, '/');
        if (span_equals(part, "..") && slash) {
            slash[slash == canonical] = '\0';
        } else if (!span_equals(part, ".")) {
            char *longer =
                format_string("%s%s%.*s", canonical, *path_last_part(canonical) ? "/" : "", (int)part.size, part.data);
            free(canonical);
            canonical = longer;
        }
    }
    return canonical;
}

int file_status(const char *path, uv_stat_t *status)
{
    uv_fs_t request;
    int result = finish(&request, path_is_stdin(path) ? uv_fs_fstat(NULL, &request, STANDARD_INPUT, NULL)
                                                      : uv_fs_stat(NULL, &request, path, NULL));
    if (result == 0)
        *status = request.statbuf;
    return result;
}

uint64_t file_size(const char *path)
{
    uv_fs_t request;
    bool is_known = !path_is_stdin(path) && finish(&request, uv_fs_stat(NULL, &request, path, NULL)) == 0;
    return is_known ? request.statbuf.st_size : 0;
}

static int read_to_end(uv_file file, Buffer *contents)
{
    uv_fs_t request;
    int status = finish(&request, uv_fs_fstat(NULL, &request, file, NULL));
    if (status < 0)
        return status;
    if (request.statbuf.st_size > LARGEST_INPUT)
        return UV_EFBIG;
    buffer_reserve(contents, request.statbuf.st_size + 1); /* the extra byte lets the last read find the end */

    while (contents->size <= LARGEST_INPUT) {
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

static int open_file(const char *path, int flags, int mode)
{
    uv_fs_t request;
    return finish(&request, uv_fs_open(NULL, &request, path, flags, mode, NULL));
}

/* Returns `status` if that is a failure already. Some file systems report a full disk only on closing. */
static int close_file(uv_file file, int status)
{
    uv_fs_t request;
    int closed = finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return status < 0 ? status : closed;
}

int read_file(const char *path, Buffer *contents)
{
    buffer_clear(contents);
    if (path_is_stdin(path))
        return read_to_end(STANDARD_INPUT, contents);
    uv_file file = open_file(path, UV_FS_O_RDONLY, 0);
    return file < 0 ? file : close_file(file, read_to_end(file, contents));
}

/* It is beside the file, because only a rename within one file system is atomic. */
static uv_file create_temporary(const char *path, int mode, char **temporary)
{
    static atomic_uint serial;
    int folder_length = (int)(path_last_part(path) - path);
    for (;;) {
        *temporary = format_string("%.*s.spvopt-%d-%u.tmp", folder_length, path, uv_os_getpid(), serial++);
        uv_file file = open_file(*temporary, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, mode);
        if (file != UV_EEXIST)
            return file;
        free(*temporary);
    }
}

/* `old_mode` is 0 if the file is new. */
static int replace_file(const char *path, uint64_t old_mode, Span contents, Audience audience)
{
    uv_fs_t request;
    char *temporary = NULL;
    interruption_hold();
    /* Whoever opens a file keeps it open, so one whose readers are limited must start as private. */
    bool is_ordinary = old_mode == 0 && audience.reach == REACH_EVERYONE;
    uv_file file = create_temporary(path, is_ordinary ? NEW_FILE_MODE : PRIVATE_FILE_MODE, &temporary);
    int status = file;
    if (file >= 0) {
        if (!is_ordinary)
            audience_admit(audience, file, old_mode);
        status = close_file(file, file_write_all(file, contents));
        if (status == 0)
            status = finish(&request, uv_fs_rename(NULL, &request, temporary, path, NULL));
        if (status < 0)
            finish(&request, uv_fs_unlink(NULL, &request, temporary, NULL));
    }
    interruption_release();
    free(temporary);
    return status;
}

int write_file(const char *path, Span contents)
{
    return write_file_for(path, contents, (Audience){.reach = REACH_EVERYONE});
}

int write_file_for(const char *path, Span contents, Audience audience)
{
    if (path_is_stdout(path))
        return file_write_all(STANDARD_OUTPUT, contents);
    uint64_t mode = own_mode_of(path);
    bool is_link = S_ISLNK(mode);
    if (is_link)
        mode = mode_of(path);
    if (mode != 0 && !S_ISREG(mode)) {
        uv_file file = open_file(path, UV_FS_O_WRONLY, 0);
        return file < 0 ? file : close_file(file, file_write_all(file, contents));
    }

    /* A link stays a link: it is its target that is replaced. */
    char *target = is_link ? real_path(path) : NULL;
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
    for (char *slash = strchr(folder + 1, '/'); slash && status == 0; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        uv_fs_t request;
        status = finish(&request, uv_fs_mkdir(NULL, &request, folder, NEW_FOLDER_MODE, NULL));
        if (status < 0 && path_is_folder(folder))
            status = 0;
        *slash = '/';
    }
    free(folder);
    return status;
}
