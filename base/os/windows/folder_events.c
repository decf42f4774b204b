/* A folder cannot be renamed while anything below it is open. So a folder is opened only if none above it is watched
 * with its whole tree, and users stay free to rearrange what is inside. */
#include "base/os/folder_events.h"

#include "base/allocate.h"
#include "base/linked_list.h"
#include "base/os/file_system.h"
#include "base/os/path_syntax.h"
#include "base/os/windows/overlapped.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

enum {
    NOTICE_BYTES = 64 * 1024, /* the most that a network share takes */
    ENTRY_CHANGES = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_LAST_WRITE |
                    FILE_NOTIFY_CHANGE_SIZE,
};

/* An open folder. If it is not `with_entries`, it is open only to see the folders in it move. */
typedef struct Subscription {
    FolderEvents *events;
    char *path;
    bool with_entries;
    size_t users;
    HANDLE handle;
    OverlappedOperation reading;
    DWORD notices[NOTICE_BYTES / sizeof(DWORD)];
} Subscription;

typedef struct Folder {
    ListNode link;
    char *path;
    int number;
    Subscription *subscription;
} Folder;

struct FolderEvents {
    uv_loop_t *loop;
    FolderListener listener;
    LinkedList folders;
    int last_number;
};

int folder_events_open(FolderEvents **events, uv_loop_t *loop, FolderListener listener)
{
    *events = allocate(sizeof **events);
    **events = (FolderEvents){.loop = loop, .listener = listener};
    return 0;
}

static Folder *find_folder(const FolderEvents *events, Span path)
{
    for_each_listed(Folder, folder, &events->folders, link) {
        if (os_paths_equal(span_of(folder->path), path))
            return folder;
    }
    return NULL;
}

/* One that was closed lasts until the loop's next turn. */
static bool is_open(const Subscription *subscription)
{
    return subscription->users > 0;
}

static void close_subscription(Subscription *subscription)
{
    overlapped_close(&subscription->reading);
    if (subscription->handle != INVALID_HANDLE_VALUE)
        CloseHandle(subscription->handle);
    free(subscription->path);
}

static void release(Subscription *subscription)
{
    if (--subscription->users == 0)
        close_subscription(subscription);
}

/* Returns Windows's error, or 0. */
static DWORD ask_for_notices(Subscription *subscription)
{
    if (!ReadDirectoryChangesW(subscription->handle, subscription->notices, sizeof subscription->notices,
                               subscription->with_entries,
                               subscription->with_entries ? ENTRY_CHANGES : FILE_NOTIFY_CHANGE_DIR_NAME, NULL,
                               &subscription->reading.overlapped, NULL))
        return GetLastError();
    overlapped_started(&subscription->reading, subscription->handle, 0);
    return 0;
}

/* A folder counts as modified whenever an entry of it does, which has a notice of its own. */
static bool is_echo(const char *path, DWORD action)
{
    uv_stat_t status;
    return action == FILE_ACTION_MODIFIED && os_lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void report(const Subscription *subscription, const FILE_NOTIFY_INFORMATION *notice)
{
    const FolderEvents *events = subscription->events;
    char *relative = require_memory(narrow(notice->FileName, (ssize_t)(notice->FileNameLength / sizeof(wchar_t))));
    size_t root = os_root_length(subscription->path);
    char *path = format_string("%s%s%s", subscription->path, subscription->path[root] ? "/" : "", relative);
    for (char *slash = path; (slash = strchr(slash, '\\')); slash++)
        *slash = '/';
    const char *name = strrchr(path, '/') + 1;
    size_t length = (size_t)(name - path);
    const Folder *folder = find_folder(events, (Span){path, length > root ? length - 1 : length});
    if (folder && folder->subscription == subscription && !is_echo(path, notice->Action))
        events->listener.changed(events->listener.context, folder->number, name);
    free(path);
    free(relative);
}

/* The system keeps what happens while no read is pending. After an overflow it gives no bytes. A failure means that the
 * folder has gone, which calls for as thorough a search. */
static void on_notices(void *context, DWORD error, DWORD bytes)
{
    Subscription *subscription = context;
    FolderListener listener = subscription->events->listener;
    bool is_whole = error == 0 && bytes > 0;
    for (const char *place = (const char *)subscription->notices; is_whole && place && is_open(subscription);) {
        const FILE_NOTIFY_INFORMATION *notice = (const FILE_NOTIFY_INFORMATION *)place;
        place = notice->NextEntryOffset ? place + notice->NextEntryOffset : NULL;
        report(subscription, notice);
    }
    if (is_open(subscription) && (!is_whole || ask_for_notices(subscription) != 0))
        listener.overflowed(listener.context);
}

/* Returns a libuv status. */
static int subscribe(FolderEvents *events, const char *path, bool with_entries, Subscription **made)
{
    Subscription *subscription = allocate(sizeof *subscription);
    subscription->events = events;
    subscription->path = copy_string(path);
    subscription->with_entries = with_entries;
    int status = overlapped_open(&subscription->reading, events->loop, on_notices, subscription);
    wchar_t *wide = status == 0 ? wide_path(path) : NULL;
    subscription->handle = wide ? CreateFileW(wide, FILE_LIST_DIRECTORY, SHARE_ALL, NULL, OPEN_EXISTING,
                                              FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED, NULL)
                                : INVALID_HANDLE_VALUE;
    if (status == 0 && (subscription->handle == INVALID_HANDLE_VALUE || ask_for_notices(subscription) != 0))
        status = last_status();
    free(wide);
    if (status < 0)
        close_subscription(subscription);
    *made = status < 0 ? NULL : subscription;
    return status;
}

static Subscription *find_subscription_above(const FolderEvents *events, const char *path)
{
    size_t root = os_root_length(path);
    size_t length = path[root] ? (size_t)(strrchr(path, '/') - path) : 0;
    const Folder *parent = path[root] ? find_folder(events, (Span){path, length > root ? length : root}) : NULL;
    return parent && parent->subscription->with_entries ? parent->subscription : NULL;
}

int folder_events_add(FolderEvents *events, const char *path, bool with_entries)
{
    Folder *folder = find_folder(events, span_of(path));
    if (folder && (folder->subscription->with_entries || !with_entries))
        return folder->number;
    Subscription *subscription = find_subscription_above(events, path);
    int status = subscription ? 0 : subscribe(events, path, with_entries, &subscription);
    if (status < 0)
        return status;
    subscription->users++;
    if (folder) {
        release(folder->subscription);
    } else {
        folder = allocate(sizeof *folder);
        *folder = (Folder){.path = copy_string(path), .number = ++events->last_number};
        linked_list_append(&events->folders, &folder->link, folder);
    }
    folder->subscription = subscription;
    return folder->number;
}

static void remove_folder(Folder *folder)
{
    linked_list_remove(&folder->link);
    release(folder->subscription);
    free(folder->path);
    free(folder);
}

void folder_events_remove(FolderEvents *events, int number)
{
    for_each_listed(Folder, folder, &events->folders, link) {
        if (folder->number == number)
            remove_folder(folder);
    }
}

void folder_events_close(FolderEvents *events)
{
    for_each_listed(Folder, folder, &events->folders, link)
        remove_folder(folder);
    free(events);
}
