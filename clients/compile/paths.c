#include "clients/compile/paths.h"

#include "clients/cli/files.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

char *copy_span(Span span)
{
    char *text = allocate(span.size + 1);
    if (span.size > 0)
        memcpy(text, span.data, span.size);
    return text;
}

char *path_folder(const char *path)
{
    size_t length = (size_t)(path_last_part(path) - path);
    return copy_span((Span){path, length > 1 ? length - 1 : length});
}

char *path_entry(const char *path)
{
    char *folder = path_folder(path);
    char *canonical = path_canonical(folder);
    char *entry = path_join(canonical, path_last_part(path));
    free(canonical);
    free(folder);
    return entry;
}

char *path_without_dots(const char *path)
{
    char *plain = allocate(strlen(path) + 2);
    size_t length = 0;
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        Span part = {path, strcspn(path, "/")};
        path += part.size;
        if (span_equals(part, "..")) {
            if (length == 0) {
                free(plain);
                return NULL;
            }
            while (plain[--length] != '/')
                continue;
        } else if (!span_equals(part, ".")) {
            plain[length++] = '/';
            memcpy(plain + length, part.data, part.size);
            length += part.size;
        }
    }
    plain[0] = '/';
    plain[length > 0 ? length : 1] = '\0';
    return plain;
}

const char *path_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

/* Both recursions here are as deep as the folders, which the longest path bounds. */
// NOLINTNEXTLINE(misc-no-recursion)
void visit_tree(const char *root, const TreeVisitor *visitor)
{
    if (!visitor->enter_folder(visitor->context, root))
        return;
    uv_fs_t request;
    int status = uv_fs_scandir(NULL, &request, root, 0, NULL);
    for (uv_dirent_t entry; status >= 0 && uv_fs_scandir_next(&request, &entry) == 0;) {
        if (entry.name[0] == '.')
            continue;
        char *path = path_join(root, entry.name);
        if (entry.type == UV_DIRENT_DIR || (entry.type == UV_DIRENT_UNKNOWN && path_is_real_folder(path)))
            visit_tree(path, visitor);
        else
            visitor->visit_file(visitor->context, path);
        free(path);
    }
    uv_fs_req_cleanup(&request);
}

// NOLINTNEXTLINE(misc-no-recursion)
void remove_tree(const char *path)
{
    uv_fs_t request;
    if (!path_is_real_folder(path)) {
        uv_fs_unlink(NULL, &request, path, NULL);
        uv_fs_req_cleanup(&request);
        return;
    }
    int status = uv_fs_scandir(NULL, &request, path, 0, NULL);
    for (uv_dirent_t entry; status >= 0 && uv_fs_scandir_next(&request, &entry) == 0;) {
        char *inner = path_join(path, entry.name);
        remove_tree(inner);
        free(inner);
    }
    uv_fs_req_cleanup(&request);
    uv_fs_rmdir(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}
