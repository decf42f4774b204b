#include "base/os/windows/win32.h"

#include "base/allocate.h"
#include "base/os/path_syntax.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13, /* a folder must leave room for a short name */
};

wchar_t *widen(const char *text)
{
    ssize_t length = uv_wtf8_length_as_utf16(text);
    wchar_t *wide = length > 0 ? malloc((size_t)length * sizeof *wide) : NULL;
    if (wide)
        uv_wtf8_to_utf16(text, (uint16_t *)wide, (size_t)length);
    else
        SetLastError(length > 0 ? ERROR_OUTOFMEMORY : ERROR_INVALID_NAME);
    return wide;
}

char *narrow(const wchar_t *text, ssize_t length)
{
    size_t size = uv_utf16_length_as_wtf8((const uint16_t *)text, length);
    char *bytes = malloc(size + 1);
    if (bytes)
        uv_utf16_to_wtf8((const uint16_t *)text, length, &bytes, &size);
    return bytes;
}

static wchar_t *join_wide(const wchar_t *start, const wchar_t *rest)
{
    size_t length = wcslen(start);
    wchar_t *joined = malloc((length + wcslen(rest) + 1) * sizeof *joined);
    if (joined) {
        wmemcpy(joined, start, length + 1);
        wmemcpy(joined + length, rest, wcslen(rest) + 1);
    }
    return joined;
}

static wchar_t *full_path(const wchar_t *path)
{
    DWORD size = GetFullPathNameW(path, 0, NULL, NULL);
    wchar_t *full = size > 0 ? malloc(size * sizeof *full) : NULL;
    if (full && GetFullPathNameW(path, size, full, NULL) - 1 < size - 1)
        return full;
    free(full);
    return NULL;
}

wchar_t *wide_path(const char *path)
{
    wchar_t *given = widen(path);
    wchar_t *full = given ? full_path(given) : NULL;
    free(given);
    if (!full || wcslen(full) <= LONGEST_PLAIN_PATH || wcsncmp(full, L"\\\\?\\", 4) == 0 ||
        wcsncmp(full, L"\\\\.\\", 4) == 0)
        return full;
    wchar_t *extended = full[0] == '\\' ? join_wide(L"\\\\?\\UNC", full + 1) : join_wide(L"\\\\?\\", full);
    free(full);
    return extended;
}

int last_status(void)
{
    DWORD error = GetLastError();
    if (error == ERROR_ACCESS_DENIED) /* which libuv calls "operation not permitted" */
        return UV_EACCES;
    return error ? uv_translate_sys_error((int)error) : UV_UNKNOWN;
}

wchar_t *wide_variable(const wchar_t *name)
{
    DWORD size = GetEnvironmentVariableW(name, NULL, 0);
    wchar_t *value = size > 0 ? calloc(size, sizeof *value) : NULL;
    if (value)
        GetEnvironmentVariableW(name, value, size);
    return value;
}

wchar_t *folder_of_module(bool is_program)
{
    static const wchar_t in_this_module = 0;
    HMODULE module = NULL;
    if (!is_program)
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                           &in_this_module, &module);
    wchar_t *path = calloc(LONGEST_PATH, sizeof *path);
    wchar_t *slash = path && GetModuleFileNameW(module, path, LONGEST_PATH - 1) ? wcsrchr(path, '\\') : NULL;
    if (slash) {
        slash[1] = 0;
        return path;
    }
    free(path);
    return NULL;
}

static char *find_in_folder(Span folder, const char *name, const char *const *endings)
{
    if (folder.size > 1 && folder.data[0] == '"' && folder.data[folder.size - 1] == '"')
        folder = (Span){folder.data + 1, folder.size - 2};
    for (; folder.size > 0 && *endings; endings++) {
        char *path = try_format_string("%.*s\\%s%s", (int)folder.size, folder.data, name, *endings);
        wchar_t *wide = path && os_is_absolute(path) ? wide_path(path) : NULL;
        bool is_file = wide && !(GetFileAttributesW(wide) & FILE_ATTRIBUTE_DIRECTORY); /* a failure has every bit */
        free(wide);
        if (is_file)
            return path;
        free(path);
    }
    return NULL;
}

char *search_path(const char *name, const char *const *endings)
{
    wchar_t *variable = wide_variable(L"PATH");
    char *folders = variable ? narrow(variable, -1) : NULL;
    char *found = NULL;
    for (Span rest = span_of(folders ? folders : ""); !found && rest.size > 0;)
        found = find_in_folder(span_take_until(&rest, ';'), name, endings);
    free(folders);
    free(variable);
    return found;
}

char *user_sid(void)
{
    union {
        TOKEN_USER user;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } found;
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    DWORD size = 0;
    wchar_t *text = NULL;
    bool is_known = GetTokenInformation(token, TokenUser, &found, sizeof found, &size) &&
                    ConvertSidToStringSidW(found.user.User.Sid, &text);
    CloseHandle(token);
    char *sid = is_known ? narrow(text, -1) : NULL;
    LocalFree(text);
    return sid;
}

wchar_t *pipe_path(const char *name)
{
    wchar_t *wide = widen(name);
    wchar_t *path = wide ? join_wide(L"\\\\.\\pipe\\", wide) : NULL;
    free(wide);
    return path;
}

int adopt_pipe(uv_pipe_t *pipe, HANDLE handle)
{
    uv_file file = uv_open_osfhandle(handle);
    if (file < 0) {
        CloseHandle(handle);
        return UV_EMFILE;
    }
    int status = uv_pipe_open(pipe, file);
    if (status < 0) {
        uv_fs_t request;
        uv_fs_close(NULL, &request, file, NULL);
        uv_fs_req_cleanup(&request);
    }
    return status;
}

bool pipe_belongs_to_user(HANDLE pipe)
{
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR security = NULL;
    char *owner_text = NULL;
    char *user = user_sid();
    bool belongs = user &&
                   GetSecurityInfo(pipe, SE_KERNEL_OBJECT, OWNER_SECURITY_INFORMATION, &owner, NULL, NULL, NULL,
                                   &security) == ERROR_SUCCESS &&
                   owner && ConvertSidToStringSidA(owner, &owner_text) && strcmp(owner_text, user) == 0;
    LocalFree(owner_text);
    LocalFree(security);
    free(user);
    return belongs;
}
