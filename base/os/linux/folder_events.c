#include "base/os/folder_events.h"

#include "base/allocate.h"

#include <errno.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    READ_BYTES = 16 * 1024,
    OWN_EVENTS = IN_MOVE_SELF | IN_DELETE_SELF,
    ENTRY_EVENTS = IN_CREATE | IN_MODIFY | IN_ATTRIB | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO,
};

struct FolderEvents {
    uv_poll_t poll;
    int inotify;
    FolderListener listener;
};

/* Reads once for each turn of the loop, so that an endless stream of notices cannot hold up the builds. */
static void on_readable(uv_poll_t *poll, int status, int ready)
{
    (void)status;
    (void)ready;
    FolderEvents *events = poll->data;
    FolderListener listener = events->listener;
    alignas(struct inotify_event) char bytes[READ_BYTES];
    ssize_t size = read(events->inotify, bytes, sizeof bytes);
    for (ssize_t offset = 0; offset < size && !uv_is_closing((uv_handle_t *)poll);) {
        const struct inotify_event *event = (const struct inotify_event *)(bytes + offset);
        offset += (ssize_t)(sizeof *event + event->len);
        if (event->mask & IN_Q_OVERFLOW)
            listener.overflowed(listener.context);
        else
            listener.changed(listener.context, event->wd, event->len > 0 ? event->name : NULL);
    }
}

int folder_events_open(FolderEvents **events, uv_loop_t *loop, FolderListener listener)
{
    int inotify = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    if (inotify < 0)
        return uv_translate_sys_error(errno);
    FolderEvents *opened = allocate(sizeof *opened);
    *opened = (FolderEvents){.poll.data = opened, .inotify = inotify, .listener = listener};
    int status = uv_poll_init(loop, &opened->poll, inotify);
    if (status < 0) {
        close(inotify);
        free(opened);
        return status;
    }
    *events = opened;
    return uv_poll_start(&opened->poll, UV_READABLE, on_readable);
}

int folder_events_add(FolderEvents *events, const char *path, bool with_entries)
{
    uint32_t mask = IN_ONLYDIR | IN_MASK_ADD | OWN_EVENTS | (with_entries ? ENTRY_EVENTS : 0);
    int folder = inotify_add_watch(events->inotify, path, mask);
    return folder >= 0 ? folder : uv_translate_sys_error(errno);
}

void folder_events_remove(FolderEvents *events, int folder)
{
    (void)inotify_rm_watch(events->inotify, folder); /* fails if the folder is gone, and its watch with it */
}

static void on_closed(uv_handle_t *poll)
{
    free(poll->data);
}

void folder_events_close(FolderEvents *events)
{
    uv_close((uv_handle_t *)&events->poll, on_closed);
    close(events->inotify);
}
