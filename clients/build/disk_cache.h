/* Files by key in a folder of bounded size, which any number of threads and processes may share.
 *
 * An entry appears by renaming, so none is ever seen half written. The folder's size is the length of a ledger, to
 * which each store first appends a byte for every block. That takes no lock and no listing, and a kill can only leave
 * it too high. Once it passes the limit, the entries are listed and the least recently used go. */
#ifndef CLIENTS_BUILD_DISK_CACHE_H
#define CLIENTS_BUILD_DISK_CACHE_H

#include "base/digest.h"
#include "base/io/audience.h"

typedef struct DiskCache {
    char *folder;
    size_t limit; /* in bytes */
} DiskCache;

bool disk_cache_read(const DiskCache *cache, const Digest *key, Buffer *entry);

/* Returns a libuv status. */
int disk_cache_write(const DiskCache *cache, const Digest *key, Span entry, Audience audience);

/* Does nothing while the cache is within its limit. */
void disk_cache_trim(const DiskCache *cache);

#endif
