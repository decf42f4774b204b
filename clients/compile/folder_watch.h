/* Reports changes in folders. A watch on a file would go silent once an editor saved it by renaming. */
#ifndef CLIENTS_COMPILE_FOLDER_WATCH_H
#define CLIENTS_COMPILE_FOLDER_WATCH_H

#include "base/linked_list.h"
#include "base/os/folder_events.h"
#include "clients/compile/sources.h"

/* Set the first five, and zero the rest. */
typedef struct FolderWatch {
    uv_loop_t *loop;
    void *context;

    /* If `path` is or was a folder, it and all below it are no longer watched, and must be added again. */
    void (*changed)(void *context, const char *path);

    /* Changes have gone unreported, as when the system's queue overflows. Nothing is watched any more. */
    void (*lost_track)(void *context);

    /* Called once, for the first folder that cannot be watched. */
    void (*failed)(void *context, const char *message);

    FolderEvents *events; /* NULL until a folder is watched */
    LinkedList folders;
    bool has_failed;
} FolderWatch;

/* Watches a canonical folder or, until there is one, the nearest above it. Says whether that is a new watch. */
bool folder_watch_add(FolderWatch *watch, const char *folder);

/* Replaces `route` with path_route(), and any later change to its links will be reported. */
void folder_watch_follow(FolderWatch *watch, StringList *route, const char *path);

/* As sources_collect(), and any later change to them will be reported. */
void folder_watch_collect(FolderWatch *watch, Sources *sources, const char *shader, const StringList *include_folders,
                          const OpenFiles *open_files);

/* For after `lost_track`. Watches the sources again, and says whether they are still as they were collected. */
bool folder_watch_resume(FolderWatch *watch, const Sources *sources);

void folder_watch_close(FolderWatch *watch);

#endif
