#include "base/os/file_system.h"

#include "base/allocate.h"
#include "base/os/path_syntax.h"
#include "base/os/process.h"
#include "base/os/windows/win32.h"

#include <aclapi.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    CONSOLE_BYTES = 8192, /* in one write */
};

/* wide_path() for libuv, which refuses an empty path as it would any that names nothing. */
static char *system_path(const char *path)
{
    wchar_t *wide = wide_path(path);
    char *full = wide ? narrow(wide, -1) : copy_string("");
    free(wide);
    return require_memory(full);
}

/* Such as NUL, CON and named pipes. Opening one just to ask could take a pipe's only connection. */
static bool is_device(const char *full)
{
    return has_prefix(full, "\\\\.\\") && full[4] && full[5] != ':';
}

typedef int PathCall(uv_loop_t *loop, uv_fs_t *request, const char *path, uv_fs_cb done);

static int stat_with(PathCall *call, const char *path, uv_stat_t *status)
{
    char *full = system_path(path);
    uv_fs_t request = {.statbuf = {.st_mode = S_IFCHR}};
    int result = is_device(full) ? 0 : fs_finish(&request, call(NULL, &request, full, NULL));
    if (result == 0)
        *status = request.statbuf;
    free(full);
    return result;
}

int os_stat(const char *path, uv_stat_t *status)
{
    return stat_with(uv_fs_stat, path, status);
}

int os_lstat(const char *path, uv_stat_t *status)
{
    return stat_with(uv_fs_lstat, path, status);
}

/* libuv turns ERROR_ACCESS_DENIED into "operation not permitted". */
static int finish_call(uv_fs_t *request, char *full, int status)
{
    uv_fs_req_cleanup(request);
    free(full);
    return status == UV_EPERM ? UV_EACCES : status;
}

uv_file os_open(const char *path, int flags, int mode)
{
    uv_fs_t request;
    char *full = system_path(path);
    return finish_call(&request, full, uv_fs_open(NULL, &request, full, flags, mode, NULL));
}

int os_make_folder(const char *path, int mode)
{
    uv_fs_t request;
    char *full = system_path(path);
    return finish_call(&request, full, uv_fs_mkdir(NULL, &request, full, mode, NULL));
}

int os_remove_file(const char *path)
{
    uv_fs_t request;
    char *full = system_path(path);
    return finish_call(&request, full, uv_fs_unlink(NULL, &request, full, NULL));
}

int os_remove_folder(const char *path)
{
    uv_fs_t request;
    char *full = system_path(path);
    return finish_call(&request, full, uv_fs_rmdir(NULL, &request, full, NULL));
}

int os_list_folder(uv_fs_t *request, const char *path)
{
    char *full = system_path(path);
    int status = uv_fs_scandir(NULL, request, full, 0, NULL);
    free(full);
    return status;
}

/* Takes over `path`. Even a share's root ends with a slash, as a drive's does. */
static char *to_slashes(char *path)
{
    for (char *place = path; (place = strchr(place, '\\')); place++)
        *place = '/';
    size_t root = os_root_length(path);
    if (!os_is_absolute(path) || path[root - 1] == '/')
        return path;
    char *ended = format_string("%s/", path);
    free(path);
    return ended;
}

static char *ask_for_path(PathCall *call, const char *path)
{
    char *full = system_path(path);
    uv_fs_t request = {0};
    bool is_found = !is_device(full) && call(NULL, &request, full, NULL) == 0;
    char *found = is_found ? to_slashes(copy_string(request.ptr)) : NULL;
    uv_fs_req_cleanup(&request);
    free(full);
    return found;
}

char *os_read_link(const char *path)
{
    return ask_for_path(uv_fs_readlink, path);
}

/* Some drivers, those of RAM disks among them, cannot give a file's final path. They have no links to follow either. */
char *os_real_path(const char *path)
{
    char *real = ask_for_path(uv_fs_realpath, path);
    uv_stat_t status;
    if (real || os_stat(path, &status) < 0)
        return real;
    char *full = to_slashes(system_path(path));
    size_t length = strlen(full);
    if (length > os_root_length(full) && full[length - 1] == '/')
        full[length - 1] = '\0';
    return full;
}

static bool has_entries_of_its_own(PSECURITY_DESCRIPTOR security, PACL list, bool *is_protected)
{
    SECURITY_DESCRIPTOR_CONTROL control = 0;
    DWORD revision = 0;
    GetSecurityDescriptorControl(security, &control, &revision);
    *is_protected = control & SE_DACL_PROTECTED;
    ACE_HEADER *first = NULL; /* those that are inherited come last */
    return *is_protected || (list && GetAce(list, 0, (void **)&first) && !(first->AceFlags & INHERITED_ACE));
}

void os_copy_access_list(const char *from, const char *to)
{
    wchar_t *source = wide_path(from);
    wchar_t *target = wide_path(to);
    PACL list = NULL;
    PSECURITY_DESCRIPTOR security = NULL;
    bool is_protected = false;
    if (source && target &&
        GetNamedSecurityInfoW(source, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, &list, NULL, &security) ==
            ERROR_SUCCESS &&
        has_entries_of_its_own(security, list, &is_protected)) {
        SECURITY_INFORMATION inheritance =
            is_protected ? PROTECTED_DACL_SECURITY_INFORMATION : UNPROTECTED_DACL_SECURITY_INFORMATION;
        SetNamedSecurityInfoW(target, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION | inheritance, NULL, NULL, list, NULL);
    }
    LocalFree(security);
    free(target);
    free(source);
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

static int write_to_console(HANDLE console, uv_buf_t bytes)
{
    ULONG size = bytes.len < CONSOLE_BYTES ? bytes.len : CONSOLE_BYTES;
    while (size < bytes.len && size > CONSOLE_BYTES - 3 && is_continuation(bytes.base[size]))
        size--;
    wchar_t text[CONSOLE_BYTES];
    DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, bytes.base, (int)size, text, CONSOLE_BYTES);
    for (DWORD done = 0, count = 0; done < length; done += count) {
        if (!WriteConsoleW(console, text + done, length - done, &count, NULL))
            return last_status();
    }
    return (int)size;
}

int os_write_some(uv_file file, uv_buf_t bytes)
{
    DWORD mode = 0;
    if (file <= 2 && GetConsoleMode(uv_get_osfhandle(file), &mode))
        return write_to_console(uv_get_osfhandle(file), bytes);
    uv_fs_t request;
    int count = fs_finish(&request, uv_fs_write(NULL, &request, file, &bytes, 1, -1, NULL));
    return count == UV_EOF ? UV_EPIPE : count;
}

char *os_cache_folder(void)
{
    static const char *const variables[] = {"XDG_CACHE_HOME", "LOCALAPPDATA"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *folder = os_variable(variables[i]);
        if (folder && os_root_length(folder) > 0)
            return to_slashes(copy_string(folder));
    }
    return NULL;
}
