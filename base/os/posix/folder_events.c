/* For systems with no source of their own, such as macOS. It has the faults that the header names. */
#include "base/os/folder_events.h"

#include "base/allocate.h"
#include "base/linked_list.h"

#include <stdlib.h>

typedef struct Folder {
    ListNode link;
    FolderEvents *events;
    char *path;
    int number;
    uv_fs_event_t handle;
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

static void on_event(uv_fs_event_t *handle, const char *name, int kinds, int status)
{
    (void)kinds;
    const Folder *folder = handle->data;
    FolderListener listener = folder->events->listener;
    if (status < 0)
        listener.overflowed(listener.context);
    else
        listener.changed(listener.context, folder->number, name && *name ? name : NULL);
}

static void on_closed(uv_handle_t *handle)
{
    Folder *folder = handle->data;
    free(folder->path);
    free(folder);
}

static void remove_folder(Folder *folder)
{
    linked_list_remove(&folder->link);
    uv_close((uv_handle_t *)&folder->handle, on_closed);
}

/* A folder's own moves are seen from the one above it, so every folder is watched with its entries. */
int folder_events_add(FolderEvents *events, const char *path, bool with_entries)
{
    (void)with_entries;
    Folder *folder = linked_list_find(&events->folders, offsetof(Folder, path), path);
    if (folder)
        return folder->number;
    folder = allocate(sizeof *folder);
    *folder = (Folder){.events = events, .path = copy_string(path), .number = ++events->last_number};
    linked_list_append(&events->folders, &folder->link, folder);
    uv_fs_event_init(events->loop, &folder->handle);
    folder->handle.data = folder;
    int status = uv_fs_event_start(&folder->handle, on_event, path, 0);
    if (status < 0)
        remove_folder(folder);
    return status < 0 ? status : folder->number;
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
