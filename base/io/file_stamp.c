#include "base/io/file_stamp.h"

#include "base/os/file_system.h"

#include <stdlib.h>

static const int64_t microsecond = 1000;
static const int64_t second = 1000000000;

/* A kernel stamps files by a clock that ticks at least every 10 ms. FAT counts in steps of two seconds. */
static int64_t tick_of(uv_timespec_t time)
{
    return time.tv_nsec != 0 ? second / 50 : 2 * second;
}

FileStamp file_stamp(const char *path)
{
    uv_timeval64_t now = {0};
    uv_gettimeofday(&now);
    uv_stat_t status;
    if (os_stat(path, &status) < 0)
        return (FileStamp){0};
    const uv_stat_t *file = &status;
    int64_t changed = file->st_ctim.tv_sec * second + file->st_ctim.tv_nsec;
    int64_t age = now.tv_sec * second + now.tv_usec * microsecond - changed;
    return (FileStamp){file->st_dev, file->st_ino, file->st_size, changed, llabs(age) <= tick_of(file->st_ctim)};
}

bool file_has_changed(const char *path, const FileStamp *earlier)
{
    FileStamp now = file_stamp(path);
    return now.device != earlier->device || now.inode != earlier->inode || now.size != earlier->size ||
           now.changed_ns != earlier->changed_ns;
}

bool file_may_have_changed(const char *path, const FileStamp *earlier)
{
    return earlier->is_racy || file_has_changed(path, earlier);
}
