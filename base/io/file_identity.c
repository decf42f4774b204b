#include "base/io/file_identity.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/os/file_system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_CHAIN_OF_LINKS = 40,
};

static char *in_canonical_folder(FolderMemo *memo, const char *path)
{
    const char *name = path_last_part(path);
    if (name[strspn(name, ".")] == '\0')
        return path_canonical(path);
    Span folder = {path, (size_t)(name - path)};
    if (!memo->folder || !span_equals(folder, memo->folder)) {
        folder_memo_free(memo);
        memo->folder = format_string("%.*s", (int)folder.size, folder.data);
        memo->canonical = path_canonical(memo->folder);
    }
    return path_join(memo->canonical, name);
}

/* NULL if it is no link. */
static char *link_target(const char *path)
{
    char *text = os_read_link(path);
    int folder_length = text && os_root_length(text) == 0 ? (int)(path_last_part(path) - path) : 0;
    char *target = text ? format_string("%.*s%s", folder_length, path, text) : NULL;
    free(text);
    return target;
}

/* Links are followed by hand, since the run itself may make the file that one leads to. */
static char *resolve(FolderMemo *memo, const char *path)
{
    char *resolved = in_canonical_folder(memo, path);
    char *target = NULL;
    for (unsigned links = 0; links < LONGEST_CHAIN_OF_LINKS && (target = link_target(resolved)); links++) {
        free(resolved);
        resolved = in_canonical_folder(memo, target);
        free(target);
    }
    return resolved;
}

static bool is_known_by_number(const uv_stat_t *status)
{
    return status->st_nlink == 1 && status->st_ino != 0; /* some network drives give every file 0 */
}

/* A file's number also sees through mounts and through a file system that ignores case. It does not serve for a file
 * with several hard links, since replacing one of those leaves the others as they were. */
char *file_identity(FolderMemo *memo, const char *path)
{
    uv_stat_t status;
    char *resolved = NULL;
    bool exists = file_status(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return NULL;
    if (!path_is_stdin(path) && (!exists || !is_known_by_number(&status))) {
        resolved = resolve(memo, path);
        exists = file_status(resolved, &status) == 0;
    }
    if (!exists || !is_known_by_number(&status))
        return resolved ? os_fold_path(resolved) : NULL;
    free(resolved);
    return format_string("%" PRIu64 ":%" PRIu64, status.st_dev, status.st_ino);
}

void folder_memo_free(FolderMemo *memo)
{
    free(memo->folder);
    free(memo->canonical);
    *memo = (FolderMemo){0};
}
