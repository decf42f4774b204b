#include "base/io/audience.h"

#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/os/process.h"

enum {
    OWNER_BITS = 0700,
    GROUP_BITS = 0070,
    PERMISSION_BITS = 0777,
    GROUP_READS = 0040,
    OTHERS_READ = 0004,
    PRIVATE_MODE = 0600,
    USUAL_MODE = 0666,
};

static int new_file_mode = PRIVATE_MODE;

void audience_begin(void)
{
    new_file_mode = USUAL_MODE & ~os_umask();
}

Audience audience_of(const char *path)
{
    uv_stat_t status;
    if (file_status(path, &status) < 0)
        return (Audience){.readers = READERS_OWNER};
    if (!S_ISREG(status.st_mode))
        return (Audience){.readers = READERS_EVERYONE};
    if (!(status.st_mode & GROUP_READS))
        return (Audience){.readers = READERS_OWNER, .owner = status.st_uid};
    if (status.st_mode & OTHERS_READ)
        return (Audience){.readers = READERS_EVERYONE};
    return (Audience){READERS_GROUP, status.st_gid, status.st_uid};
}

Audience audience_in_common(Audience a, Audience b)
{
    Audience common = a.readers > b.readers ? a : b;
    if (a.readers == READERS_GROUP && b.readers == READERS_GROUP && a.group != b.group)
        common.readers = READERS_OWNER;
    if (a.readers != READERS_EVERYONE && b.readers != READERS_EVERYONE && a.owner != b.owner)
        common.owner = 0;
    return common;
}

/* A file system without permissions refuses both calls, and then there is nothing to protect the file with. */
void audience_admit(Audience audience, uv_file file, uint64_t old_mode)
{
    uv_fs_t request;
    int mode = old_mode ? (int)(old_mode & PERMISSION_BITS) : new_file_mode;
    if (audience.readers == READERS_GROUP) {
        int status =
            fs_finish(&request, uv_fs_fchown(NULL, &request, file, (uv_uid_t)-1, (uv_gid_t)audience.group, NULL));
        mode &= status == 0 ? OWNER_BITS | GROUP_BITS : OWNER_BITS;
    } else if (audience.readers == READERS_OWNER) {
        mode &= OWNER_BITS;
    }
    fs_finish(&request, uv_fs_fchmod(NULL, &request, file, mode, NULL));
    /* Only root can do this, and only root could have read the input and now shut its owner out. */
    if (audience.owner)
        fs_finish(&request, uv_fs_fchown(NULL, &request, file, (uv_uid_t)audience.owner, (uv_gid_t)-1, NULL));
}
