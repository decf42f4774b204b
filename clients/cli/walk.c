#include "clients/cli/walk.h"

#include "clients/cli/files.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

typedef struct Walk {
    const char *root;
    char *canonical_skipped; /* or NULL */
    bool (*is_wanted)(const char *name);
    StringPool *found;
    StringPool folders; /* those found so far, which is also the list of those to visit */
} Walk;

/* A link to a folder is not one, or the walk could go round in circles. */
static bool is_real_folder(const char *path, uv_dirent_type_t type)
{
    return type == UV_DIRENT_UNKNOWN ? path_is_real_folder(path) : type == UV_DIRENT_DIR;
}

static bool is_skipped(const Walk *walk, const char *path)
{
    if (!walk->canonical_skipped)
        return false;
    char *canonical = path_canonical(path);
    bool same = strcmp(canonical, walk->canonical_skipped) == 0;
    free(canonical);
    return same;
}

static void visit_entry(Walk *walk, const char *folder, const uv_dirent_t *entry)
{
    char *relative = path_join(folder, entry->name);
    char *path = path_join(walk->root, relative);
    if (is_real_folder(path, entry->type)) {
        if (!is_skipped(walk, path))
            string_pool_keep(&walk->folders, copy_string(relative));
    } else if (walk->is_wanted(entry->name) && (entry->type == UV_DIRENT_FILE || !path_is_special(path))) {
        string_pool_keep(walk->found, copy_string(relative));
    }
    free(path);
    free(relative);
}

static bool visit_folder(Walk *walk, const char *folder, Problem *problem)
{
    char *path = path_join(walk->root, folder);
    uv_fs_t request;
    int status = uv_fs_scandir(NULL, &request, path, 0, NULL);
    if (status < 0)
        refuse(problem, "cannot read the folder %s: %s", path, uv_strerror(status));
    for (uv_dirent_t entry; status >= 0 && uv_fs_scandir_next(&request, &entry) == 0;)
        visit_entry(walk, folder, &entry);
    uv_fs_req_cleanup(&request);
    free(path);
    return status >= 0;
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool find_files(const char *root, const char *skipped, bool (*is_wanted)(const char *name), StringPool *found,
                Problem *problem)
{
    Walk walk = {root, skipped ? path_canonical(skipped) : NULL, is_wanted, found, {0}};
    string_pool_keep(&walk.folders, copy_string(""));
    bool readable = true;
    for (size_t i = 0; readable && i < walk.folders.count; i++)
        readable = visit_folder(&walk, walk.folders.strings[i], problem);
    string_pool_free(&walk.folders);
    free(walk.canonical_skipped);
    if (found->count > 1)
        qsort(found->strings, found->count, sizeof *found->strings, compare_strings);
    return readable;
}
