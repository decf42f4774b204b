#include "clients/compile/folder_watch.h"

#include "base/allocate.h"
#include "base/io/paths.h"

#include <stdlib.h>
#include <string.h>

typedef struct WatchedFolder {
    ListNode link;
    char *path;
    int number;        /* which several paths share if a folder was moved, or is mounted twice */
    bool with_entries; /* if not, it is watched only because moving it would move those below */
} WatchedFolder;

static WatchedFolder *find_by_path(const FolderWatch *watch, const char *path)
{
    return linked_list_find(&watch->folders, offsetof(WatchedFolder, path), path);
}

static void release_number(FolderWatch *watch, int number)
{
    for_each_listed(const WatchedFolder, folder, &watch->folders, link) {
        if (folder->number == number)
            return;
    }
    folder_events_remove(watch->events, number);
}

/* NULL is above every folder. */
static void forget_below(FolderWatch *watch, const char *path)
{
    for_each_listed(WatchedFolder, folder, &watch->folders, link) {
        if (path && !path_within(folder->path, path))
            continue;
        linked_list_remove(&folder->link);
        if (watch->events)
            release_number(watch, folder->number);
        free(folder->path);
        free(folder);
    }
}

/* A watch follows its folder through a rename and dies with it, and a new folder may reuse the inode's number. So
 * there is no telling whether a watch is still good, and it is made afresh. */
static void on_changed(void *context, int number, const char *name)
{
    FolderWatch *watch = context;
    StringList paths = {0};
    for_each_listed(const WatchedFolder, folder, &watch->folders, link) {
        if (folder->number == number)
            string_list_add(&paths, name ? path_join(folder->path, name) : copy_string(folder->path));
    }
    for (size_t i = 0; i < paths.count; i++) {
        forget_below(watch, paths.strings[i]);
        watch->changed(watch->context, paths.strings[i]);
    }
    string_list_free(&paths);
}

/* Any folder may have been replaced meanwhile. Removing the watches one by one would queue a notice for each, and in a
 * large tree overflow again. */
static void on_overflowed(void *context)
{
    FolderWatch *watch = context;
    folder_watch_close(watch);
    watch->lost_track(watch->context);
}

static int start(FolderWatch *watch, const char *path, bool with_entries)
{
    FolderListener listener = {watch, on_changed, on_overflowed};
    int status = watch->events ? 0 : folder_events_open(&watch->events, watch->loop, listener);
    int number = status < 0 ? status : folder_events_add(watch->events, path, with_entries);
    if (number < 0)
        return number;
    WatchedFolder *folder = find_by_path(watch, path);
    if (!folder || folder->number != number) { /* if it differs, a notice of the other one's move is on its way */
        folder = allocate(sizeof *folder);
        *folder = (WatchedFolder){.path = copy_string(path), .number = number};
        linked_list_prepend(&watch->folders, &folder->link, folder);
    }
    folder->with_entries |= with_entries;
    return 0;
}

/* From the top down, so that no move falls between two watches. One that cannot be read is done without. */
static void watch_folders_above(FolderWatch *watch, const char *path)
{
    for (const char *slash = strchr(path + os_root_length(path), '/'); slash; slash = strchr(slash + 1, '/')) {
        char *above = copy_span((Span){path, (size_t)(slash - path)});
        if (!find_by_path(watch, above))
            start(watch, above, false);
        free(above);
    }
}

/* Returns a libuv status, which is UV_EEXIST if they are watched already. */
static int watch_entries(FolderWatch *watch, const char *path)
{
    const WatchedFolder *folder = find_by_path(watch, path);
    if (folder && folder->with_entries)
        return UV_EEXIST;
    if (!path_is_folder(path))
        return UV_ENOENT;
    watch_folders_above(watch, path);
    return start(watch, path, true);
}

static void report_failure(FolderWatch *watch, const char *path, int status)
{
    if (watch->has_failed)
        return;
    watch->has_failed = true;
    bool is_limit = status == UV_ENOSPC || status == UV_EMFILE;
    char *message =
        format_string("cannot watch %s, so changes there go unseen: %s", path,
                      is_limit ? "the system's limit is reached; see sysctl fs.inotify" : uv_strerror(status));
    watch->failed(watch->context, message);
    free(message);
}

/* Says whether that is a new watch. */
static bool watch_nearest(FolderWatch *watch, const char *folder)
{
    char *path = copy_string(folder);
    int status = 0;
    while ((status = watch_entries(watch, path)) == UV_ENOENT && *path_last_part(path)) {
        char *above = path_folder(path);
        free(path);
        path = above;
    }
    if (status < 0 && status != UV_ENOENT && status != UV_EEXIST)
        report_failure(watch, path, status);
    free(path);
    return status == 0;
}

/* A missing folder may appear just before the one above it is watched, so it is looked for again. */
bool folder_watch_add(FolderWatch *watch, const char *folder)
{
    bool is_new = false;
    while (watch_nearest(watch, folder))
        is_new = true;
    return is_new;
}

static bool add_folders_on(FolderWatch *watch, const StringList *route, size_t count)
{
    bool is_any_new = false;
    for (size_t i = 0; i < count; i++) {
        char *folder = path_folder(route->strings[i]);
        is_any_new |= folder_watch_add(watch, folder);
        free(folder);
    }
    return is_any_new;
}

static bool add_folders_of(FolderWatch *watch, const Sources *sources)
{
    bool is_any_new = false;
    for (size_t i = 0; i < sources->count; i++)
        is_any_new |= add_folders_on(watch, &sources->files[i].route, sources->files[i].route.count);
    return is_any_new;
}

/* A link that was read before its folder was watched may have changed in between. */
void folder_watch_follow(FolderWatch *watch, StringList *route, const char *path)
{
    do {
        string_list_free(route);
        *route = path_route(path);
    } while (add_folders_on(watch, route, route->count - 1));
}

/* What was read before its folder was watched may have changed in between, and is read again. */
void folder_watch_collect(FolderWatch *watch, Sources *sources, const char *shader, const StringList *include_folders,
                          const OpenFiles *open_files)
{
    do
        sources_collect(sources, shader, include_folders, open_files);
    while (add_folders_of(watch, sources));
}

bool folder_watch_resume(FolderWatch *watch, const Sources *sources)
{
    add_folders_of(watch, sources);
    return !sources_may_have_changed(sources);
}

void folder_watch_close(FolderWatch *watch)
{
    if (watch->events)
        folder_events_close(watch->events);
    watch->events = NULL;
    forget_below(watch, NULL);
}
