/* The system's notices of changes in folders.
 *
 * libuv's uv_fs_event cannot serve. It is silent when the system drops notices, and it reports what befalls a folder
 * as if it befell a child of the same name. */
#ifndef BASE_OS_FOLDER_EVENTS_H
#define BASE_OS_FOLDER_EVENTS_H

#include <stdbool.h>
#include <uv.h>

typedef struct FolderEvents FolderEvents;

/* These come from the loop, and may call any function here. */
typedef struct FolderListener {
    void *context;

    /* `name` is an entry of the folder, or NULL if the folder itself was moved, removed or changed. */
    void (*changed)(void *context, int folder, const char *name);

    /* Notices were dropped, and there is no telling which. */
    void (*overflowed)(void *context);
} FolderListener;

/* Returns a libuv status. */
int folder_events_open(FolderEvents **events, uv_loop_t *loop, FolderListener listener);

/* Returns the folder's number, which is the same for all paths to it, or a negative libuv status. Unless some call
 * for the folder says `with_entries`, only its own moves are reported. */
int folder_events_add(FolderEvents *events, const char *path, bool with_entries);
void folder_events_remove(FolderEvents *events, int folder);

/* No callback follows. */
void folder_events_close(FolderEvents *events);

#endif
