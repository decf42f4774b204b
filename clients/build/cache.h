/* The build's cache: the disk first, and then Redis. Any thread may use it, and its faults cost only time.
 *
 *   "spvopt-build-1 "  checksum  key  (length "\n" bytes)...
 *
 * The two digests are in hex. The checksum covers all that follows it, so it also finds an entry under a wrong key. */
#ifndef CLIENTS_BUILD_CACHE_H
#define CLIENTS_BUILD_CACHE_H

#include "base/digest.h"
#include "base/io/audience.h"
#include "protocol/redis/redis_url.h"

/* It is in each entry, each key and the folder's name. Raise it when what an entry holds changes. */
#define BUILD_CACHE_VERSION "1"

typedef struct CacheSettings {
    char *folder; /* or NULL */
    size_t limit; /* in bytes */
    bool has_redis;
    RedisUrl redis;
    size_t redis_expiry_seconds;
} CacheSettings;

typedef struct BuildCache BuildCache;

BuildCache *build_cache_open(const CacheSettings *settings);

/* Says on stderr what went wrong with the disk or with Redis, if anything did. */
void build_cache_close(BuildCache *cache);

/* The parts point into `storage`. */
bool build_cache_get(BuildCache *cache, const Digest *key, Buffer *storage, Span *parts, size_t count);
void build_cache_put(BuildCache *cache, const Digest *key, const Span *parts, size_t count, Audience audience);

#endif
