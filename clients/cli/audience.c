#include "clients/cli/audience.h"

#include "clients/cli/files.h"

#include <sys/stat.h>

enum {
    PERMISSION_BITS = S_IRWXU | S_IRWXG | S_IRWXO,
    USUAL_MODE = 0666,
};

static int new_file_mode = S_IRUSR | S_IWUSR;

void audience_begin(void)
{
    mode_t mask = umask(0);
    umask(mask);
    new_file_mode = USUAL_MODE & ~(int)mask;
}

Audience audience_of(const char *path)
{
    uv_stat_t status;
    if (file_status(path, &status) < 0)
        return (Audience){.reach = REACH_OWNER};
    if (!S_ISREG(status.st_mode))
        return (Audience){.reach = REACH_EVERYONE};
    if (!(status.st_mode & S_IRGRP))
        return (Audience){.reach = REACH_OWNER};
    return (Audience){status.st_mode & S_IROTH ? REACH_EVERYONE : REACH_GROUP, status.st_gid};
}

Audience audience_in_common(Audience a, Audience b)
{
    if (a.reach == REACH_GROUP && b.reach == REACH_GROUP && a.group != b.group)
        return (Audience){.reach = REACH_OWNER};
    return a.reach > b.reach ? a : b;
}

/* A file system without permissions refuses both calls, and then there is nothing to protect the file with. */
void audience_admit(Audience audience, uv_file file, uint64_t old_mode)
{
    uv_fs_t request;
    int mode = old_mode ? (int)(old_mode & PERMISSION_BITS) : new_file_mode;
    if (audience.reach == REACH_GROUP) {
        bool has_group = uv_fs_fchown(NULL, &request, file, (uv_uid_t)-1, (uv_gid_t)audience.group, NULL) == 0;
        uv_fs_req_cleanup(&request);
        mode &= has_group ? S_IRWXU | S_IRWXG : S_IRWXU;
    } else if (audience.reach == REACH_OWNER) {
        mode &= S_IRWXU;
    }
    uv_fs_fchmod(NULL, &request, file, mode, NULL);
    uv_fs_req_cleanup(&request);
}
