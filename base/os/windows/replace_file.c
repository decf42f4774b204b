/* Windows refuses to replace a file that is open. An engine, an indexer or a virus scanner often has one open, mostly
 * for a moment. */
#include "base/os/file_system.h"

#include "base/allocate.h"
#include "base/os/windows/win32.h"

#include <stddef.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    PATIENCE_MS = 2000,
    MOVE_ASIDE_AFTER_MS = 100,
    RETRY_DELAY_MS = 10,
    /* Of Windows 10, and missing from MinGW's headers. */
    FILE_RENAME_INFO_EX = 22,
    REPLACE_IF_EXISTS = 1,
    POSIX_SEMANTICS = 2,
};

typedef struct RenameInfo {
    DWORD flags;
    HANDLE root;
    DWORD name_bytes;
    wchar_t name[];
} RenameInfo;

/* Readers keep the old file. It takes NTFS, and readers that let the file be deleted. */
static bool rename_as_posix_does(const wchar_t *from, const wchar_t *to)
{
    HANDLE file = CreateFileW(from, DELETE | SYNCHRONIZE, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    size_t length = wcslen(to);
    size_t size = sizeof(RenameInfo) + (length + 1) * sizeof *to;
    RenameInfo *info = allocate(size);
    info->flags = REPLACE_IF_EXISTS | POSIX_SEMANTICS;
    info->name_bytes = (DWORD)(length * sizeof *to);
    wmemcpy(info->name, to, length);
    bool is_done = SetFileInformationByHandle(file, (FILE_INFO_BY_HANDLE_CLASS)FILE_RENAME_INFO_EX, info, (DWORD)size);
    free(info);
    CloseHandle(file);
    return is_done;
}

static bool is_open_elsewhere(const wchar_t *path)
{
    HANDLE file = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file != INVALID_HANDLE_VALUE)
        CloseHandle(file);
    return file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
}

static void put_back(const wchar_t *aside, const wchar_t *path)
{
    for (unsigned waited = 0; waited < PATIENCE_MS && !MoveFileExW(aside, path, 0); waited += RETRY_DELAY_MS)
        Sleep(RETRY_DELAY_MS);
}

/* For other file systems. The name is missing for an instant, which is why it is the last resort. It is no help while
 * the new file is the one that is held. */
static bool move_old_file_aside(const wchar_t *from, const wchar_t *to, const wchar_t *aside)
{
    if (is_open_elsewhere(from) || !MoveFileExW(to, aside, 0))
        return false;
    bool is_done = MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING);
    if (is_done)
        DeleteFileW(aside);
    else
        put_back(aside, to);
    return is_done;
}

/* A file that is marked read-only stays, since that is how Perforce says that it is not checked out. */
static bool can_never_be_replaced(const wchar_t *path)
{
    DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & (FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_DIRECTORY);
}

static int replace_patiently(const wchar_t *from, const wchar_t *to, const wchar_t *aside)
{
    if (can_never_be_replaced(to))
        return UV_EACCES;
    for (unsigned waited = 0; waited < PATIENCE_MS; waited += RETRY_DELAY_MS) {
        if (MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING))
            return 0;
        if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION)
            return last_status();
        if (rename_as_posix_does(from, to) || (waited >= MOVE_ASIDE_AFTER_MS && move_old_file_aside(from, to, aside)))
            return 0;
        Sleep(RETRY_DELAY_MS);
    }
    return is_open_elsewhere(to) ? UV_EBUSY : UV_EACCES;
}

int os_replace_file(const char *temporary, const char *path)
{
    char *old = format_string("%s.old", temporary);
    wchar_t *from = wide_path(temporary);
    wchar_t *to = wide_path(path);
    wchar_t *aside = wide_path(old);
    int status = from && to && aside ? replace_patiently(from, to, aside) : UV_ENOENT;
    free(aside);
    free(to);
    free(from);
    free(old);
    return status;
}
