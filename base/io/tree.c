#include "base/io/tree.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/paths.h"

#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders, which the longest path bounds
void visit_tree(const char *root, const TreeVisitor *visitor)
{
    if (visitor->enter_folder && !visitor->enter_folder(visitor->context, root))
        return;
    uv_fs_t request;
    int status = os_list_folder(&request, root);
    for (uv_dirent_t entry; status >= 0 && uv_fs_scandir_next(&request, &entry) == 0;) {
        if (entry.name[0] == '.' && !visitor->visits_hidden)
            continue;
        char *path = path_join(root, entry.name);
        /* Windows lists a folder that a cloud drive keeps as a link. */
        if (entry.type == UV_DIRENT_DIR || (entry.type != UV_DIRENT_FILE && path_is_real_folder(path)))
            visit_tree(path, visitor);
        else
            visitor->visit_file(visitor->context, path);
        free(path);
    }
    uv_fs_req_cleanup(&request);
    if (visitor->leave_folder)
        visitor->leave_folder(visitor->context, root, status);
}

typedef struct FileSearch {
    const char *root;
    char *skipped; /* canonical, or NULL */
    bool (*is_wanted)(const char *name);
    StringList *found;
    Problem *problem;
    bool is_readable;
} FileSearch;

static bool is_searched(void *context, const char *folder)
{
    const FileSearch *search = context;
    char *canonical = search->skipped && folder != search->root ? path_canonical(folder) : NULL;
    bool is_skipped = canonical && paths_equal(canonical, search->skipped);
    free(canonical);
    return search->is_readable && !is_skipped;
}

static void keep_if_wanted(void *context, const char *path)
{
    const FileSearch *search = context;
    const char *relative = path + strlen(search->root);
    if (search->is_wanted(path_last_part(path)) && !path_is_special(path))
        string_list_add(search->found, copy_string(relative + (*relative == '/')));
}

static void check_readable(void *context, const char *folder, int status)
{
    FileSearch *search = context;
    if (status < 0)
        search->is_readable = refuse(search->problem, "cannot read the folder %s: %s", folder, uv_strerror(status));
}

bool find_files(const char *root, const char *skipped, bool (*is_wanted)(const char *name), StringList *found,
                Problem *problem)
{
    FileSearch search = {root, skipped ? path_canonical(skipped) : NULL, is_wanted, found, problem, true};
    visit_tree(root, &(TreeVisitor){&search, is_searched, keep_if_wanted, check_readable, .visits_hidden = true});
    free(search.skipped);
    string_list_sort(found);
    return search.is_readable;
}

static void remove_file(void *context, const char *path)
{
    (void)context;
    os_remove_file(path);
}

static void remove_folder(void *context, const char *path, int status)
{
    (void)context;
    (void)status;
    os_remove_folder(path);
}

void remove_tree(const char *path)
{
    if (path_is_real_folder(path))
        visit_tree(path,
                   &(TreeVisitor){.visit_file = remove_file, .leave_folder = remove_folder, .visits_hidden = true});
    else
        remove_file(NULL, path);
}
