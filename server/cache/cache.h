/* Results in memory, by the digest of their job's spec.
 *
 * Plain LRU fails a build that is a little larger than the cache: on each rerun, every result is evicted just before
 * it is wanted. So, as in LIRS (Jiang and Zhang, 2002), evicted keys are remembered with the time of their last use. A
 * key that comes back displaces only what has lain unused since that time. Unlike in LIRS, a key that is new gets in at
 * once, so that a new build hits on its first rerun. To keep a run of new keys from flushing everything, results that
 * have been hit have a protected share, as in segmented LRU. */
#ifndef SERVER_CACHE_CACHE_H
#define SERVER_CACHE_CACHE_H

#include "base/linked_list.h"
#include "server/cache/shared_answer.h"
#include "server/telemetry/counters.h"

/* The items that were used longest ago come first. */
typedef struct CacheSegment {
    LinkedList items;
    size_t bytes;
} CacheSegment;

/* Set the first two, and zero the rest. */
typedef struct Cache {
    size_t capacity; /* in bytes, bookkeeping included */
    Counters *counters;
    DigestIndex index;
    uint64_t clock; /* counts uses */

    CacheSegment fresh;     /* not hit yet */
    CacheSegment reused;    /* hit at least once */
    CacheSegment probation; /* came back too late to displace anything; kept briefly, in case of a quick repeat */
    CacheSegment evicted;   /* keys without their results, in the order of eviction */
} Cache;

/* Gives a reference to the answer, or NULL. */
SharedAnswer *cache_find(Cache *cache, const Digest *key);

/* Takes a reference of its own, unless the answer is too large to keep. */
void cache_add(Cache *cache, const Digest *key, SharedAnswer *answer);

void cache_clear(Cache *cache);

#endif
