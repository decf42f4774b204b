#include "clients/build/disk_cache.h"

#include "base/allocate.h"
#include "base/io/descriptors.h"
#include "base/io/files.h"
#include "base/io/tree.h"
#include "base/os/file_lock.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BLOCK_BYTES = 4096,
    FOLDER_DIGITS = 2,
    PERCENT_KEPT = 80,        /* so that a full cache is not listed for every store */
    STALE_USE_SECONDS = 3600, /* a hit is recorded no more often, so that reading seldom writes */
    LEDGER_MODE = 0666,
};

static char *entry_path(const DiskCache *cache, const Digest *key)
{
    return format_string("%s/%.*s/%s", cache->folder, FOLDER_DIGITS, key->hex, key->hex + FOLDER_DIGITS);
}

static uint64_t blocks_of(uint64_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES;
}

bool disk_cache_read(const DiskCache *cache, const Digest *key, Buffer *entry)
{
    char *path = entry_path(cache, key);
    uv_stat_t status;
    bool is_found = file_status(path, &status) == 0 && read_file(path, entry) == 0;
    time_t now = time(NULL);
    if (is_found && now - status.st_mtim.tv_sec > STALE_USE_SECONDS) {
        uv_fs_t request;
        fs_finish(&request, uv_fs_utime(NULL, &request, path, (double)now, (double)now, NULL));
    }
    free(path);
    return is_found;
}

static uv_file open_ledger(const DiskCache *cache, int flags)
{
    char *path = path_join(cache->folder, "ledger");
    uv_file ledger = file_open(path, flags, LEDGER_MODE);
    if (ledger == UV_ENOENT && flags & UV_FS_O_CREAT && make_parent_folders(path) == 0)
        ledger = file_open(path, flags, LEDGER_MODE);
    free(path);
    return ledger;
}

static uint64_t ledger_blocks(uv_file ledger)
{
    uv_fs_t request;
    return fs_finish(&request, uv_fs_fstat(NULL, &request, ledger, NULL)) == 0 ? request.statbuf.st_size : 0;
}

int disk_cache_write(const DiskCache *cache, const Digest *key, Span entry, Audience audience)
{
    if (entry.size > cache->limit / 2)
        return 0;
    uv_file ledger = open_ledger(cache, UV_FS_O_WRONLY | UV_FS_O_APPEND | UV_FS_O_CREAT);
    if (ledger < 0)
        return ledger;
    size_t blocks = (size_t)blocks_of(entry.size);
    char *marks = allocate(blocks);
    int status = file_write_all(ledger, (Span){marks, blocks});
    bool is_full = ledger_blocks(ledger) > cache->limit / BLOCK_BYTES;
    status = file_close(ledger, status);
    char *path = entry_path(cache, key);
    status = status < 0 ? status : write_file_and_folders(path, entry, audience);
    free(path);
    free(marks);
    if (is_full)
        disk_cache_trim(cache);
    return status;
}

typedef struct StoredEntry {
    char *path;
    uint64_t blocks;
    uv_timespec_t used;
} StoredEntry;

/* Whatever else is in the folder is somebody else's. */
static void list_entry(void *entries, const char *path)
{
    const char *name = path_last_part(path);
    uv_stat_t status;
    if (is_abandoned_temporary(path)) {
        os_remove_file(path);
    } else if (strlen(name) == DIGEST_LENGTH - FOLDER_DIGITS && !name[strspn(name, "0123456789abcdef")] &&
               file_status(path, &status) == 0) {
        StoredEntry entry = {copy_string(path), blocks_of(status.st_size), status.st_mtim};
        buffer_append(entries, (Span){(const char *)&entry, sizeof entry});
    }
}

static int compare_newest_first(const void *left, const void *right)
{
    uv_timespec_t a = ((const StoredEntry *)left)->used;
    uv_timespec_t b = ((const StoredEntry *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec > b.tv_sec ? -1 : 1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* Returns the blocks that are left. */
static uint64_t evict(const DiskCache *cache)
{
    Buffer list = {0};
    visit_tree(cache->folder, &(TreeVisitor){&list, .visit_file = list_entry, .visits_hidden = true});
    if (list.failed)
        out_of_memory();
    StoredEntry *entries = (StoredEntry *)list.data;
    size_t count = list.size / sizeof *entries;
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_newest_first);
    uint64_t room = (uint64_t)(cache->limit / BLOCK_BYTES) * PERCENT_KEPT / 100;
    uint64_t seen = 0;
    uint64_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        seen += entries[i].blocks;
        if (seen <= room || os_remove_file(entries[i].path) < 0)
            kept += entries[i].blocks;
        free(entries[i].path);
    }
    buffer_free(&list);
    return kept;
}

void disk_cache_trim(const DiskCache *cache)
{
    uv_file ledger = open_ledger(cache, UV_FS_O_RDWR);
    if (ledger < 0)
        return;
    uint64_t limit = cache->limit / BLOCK_BYTES;
    /* Whoever has the lock is trimming already. */
    uint64_t before = ledger_blocks(ledger) > limit && os_lock_file(ledger, false) == 0 ? ledger_blocks(ledger) : 0;
    if (before > limit) {
        uint64_t kept = evict(cache);
        uint64_t after = ledger_blocks(ledger);
        uv_fs_t request;
        fs_finish(&request, uv_fs_ftruncate(NULL, &request, ledger,
                                            (int64_t)(kept + (after > before ? after - before : 0)), NULL));
    }
    file_close(ledger, 0);
}
