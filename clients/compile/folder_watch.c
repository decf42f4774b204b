#include "clients/compile/folder_watch.h"

#include "clients/cli/files.h"
#include "clients/compile/paths.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>

struct WatchedFolder {
    uv_fs_event_t handle;
    FolderWatch *watch;
    char *path;
    WatchedFolder *next;
};

static void on_closed(uv_handle_t *handle)
{
    WatchedFolder *folder = handle->data;
    free(folder->path);
    free(folder);
}

static void forget_below(FolderWatch *watch, const char *path)
{
    for (WatchedFolder **link = &watch->folders; *link;) {
        WatchedFolder *folder = *link;
        if (path_within(folder->path, path)) {
            *link = folder->next;
            uv_close((uv_handle_t *)&folder->handle, on_closed);
        } else {
            link = &folder->next;
        }
    }
}

/* A watch follows its folder through a rename and dies with it, and a new folder may reuse the inode's number. So
 * there is no telling whether a watch is still good, and it is made afresh. */
static void report(FolderWatch *watch, const char *path)
{
    forget_below(watch, path);
    watch->changed(watch->context, path);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status)
{
    (void)events;
    WatchedFolder *folder = handle->data;
    char *path = status == 0 && name ? path_join(folder->path, name) : NULL;
    /* libuv reports what befalls the folder itself as if it had a file of its own name. */
    bool is_itself = !path || (strcmp(name, path_last_part(folder->path)) == 0 && !path_exists(path));
    report(folder->watch, is_itself ? folder->path : path);
    free(path);
}

static bool is_watched(const FolderWatch *watch, const char *path)
{
    const WatchedFolder *folder = watch->folders;
    while (folder && strcmp(folder->path, path) != 0)
        folder = folder->next;
    return folder != NULL;
}

static int start(FolderWatch *watch, const char *path)
{
    WatchedFolder *folder = allocate(sizeof *folder);
    *folder = (WatchedFolder){.watch = watch, .path = copy_string(path), .next = watch->folders};
    uv_fs_event_init(watch->loop, &folder->handle);
    folder->handle.data = folder;
    int status = uv_fs_event_start(&folder->handle, on_event, path, 0);
    if (status == 0)
        watch->folders = folder;
    else
        uv_close((uv_handle_t *)&folder->handle, on_closed);
    return status;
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

bool folder_watch_add(FolderWatch *watch, const char *folder)
{
    char *path = copy_string(folder);
    int status = UV_ENOENT;
    while (!is_watched(watch, path)) {
        status = path_is_folder(path) ? start(watch, path) : UV_ENOENT;
        if (status != UV_ENOENT || strlen(path) <= 1)
            break;
        char *above = path_folder(path);
        free(path);
        path = above;
    }
    if (status < 0 && status != UV_ENOENT)
        report_failure(watch, path, status);
    free(path);
    return status == 0;
}

static bool add_folder_of(FolderWatch *watch, const char *file)
{
    char *folder = path_folder(file);
    bool is_new = folder_watch_add(watch, folder);
    free(folder);
    return is_new;
}

/* What was read before its folder was watched may have changed in between, and is read again. */
void folder_watch_collect(FolderWatch *watch, Sources *sources, const char *shader, const StringPool *include_folders,
                          const OpenFiles *open_files)
{
    for (bool has_new_watch = true; has_new_watch;) {
        sources_collect(sources, shader, include_folders, open_files);
        has_new_watch = false;
        for (size_t i = 0; i < sources->count; i++) {
            has_new_watch |= add_folder_of(watch, sources->files[i].canonical);
            has_new_watch |= add_folder_of(watch, sources->files[i].entry);
        }
    }
}

void folder_watch_close(FolderWatch *watch)
{
    forget_below(watch, "/");
}
