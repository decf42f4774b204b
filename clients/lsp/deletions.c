#include "clients/lsp/deletions.h"

#include "base/allocate.h"
#include "base/io/paths.h"

#include <stdlib.h>

enum {
    CHECK_EVERY_MS = 400,
};

typedef struct FollowedFile {
    ListNode link;
    char *name;
    char *path;
    bool was_missing; /* at the last check. Editors move a file away while they save it, so once is not enough */
} FollowedFile;

static void free_file(FollowedFile *file)
{
    linked_list_remove(&file->link);
    free(file->name);
    free(file->path);
    free(file);
}

static void check_files(uv_timer_t *timer)
{
    Deletions *deletions = timer->data;
    for_each_listed(FollowedFile, file, &deletions->files, link) {
        bool is_missing = !path_exists(file->path);
        if (is_missing && file->was_missing) {
            publisher_forget(deletions->publisher, file->name);
            manifests_notice(deletions->manifests, NULL);
            free_file(file);
        } else {
            file->was_missing = is_missing;
        }
    }
    if (deletions->files.length == 0)
        uv_timer_stop(timer);
}

void deletions_begin(Deletions *deletions, uv_loop_t *loop, Publisher *publisher, Manifests *manifests)
{
    *deletions = (Deletions){.publisher = publisher, .manifests = manifests};
    uv_timer_init(loop, &deletions->timer);
    deletions->timer.data = deletions;
}

void deletions_close(Deletions *deletions)
{
    for_each_listed(FollowedFile, file, &deletions->files, link)
        free_file(file);
    uv_close((uv_handle_t *)&deletions->timer, NULL);
}

void deletions_follow(Deletions *deletions, const char *name, const char *path)
{
    FollowedFile *file = linked_list_find(&deletions->files, offsetof(FollowedFile, name), name);
    if (file)
        free_file(file);
    file = allocate(sizeof *file);
    *file = (FollowedFile){.name = copy_string(name), .path = copy_string(path)};
    linked_list_append(&deletions->files, &file->link, file);
    uv_timer_start(&deletions->timer, check_files, CHECK_EVERY_MS, CHECK_EVERY_MS);
}
