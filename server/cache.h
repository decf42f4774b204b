/* Results in memory, by the digest of their order. When it is full, those that were used longest ago go first. */
#ifndef SERVER_CACHE_H
#define SERVER_CACHE_H

#include "server/chain.h"
#include "server/counters.h"
#include "server/product.h"

/* Set the first two, and zero the rest. */
typedef struct Cache {
    size_t capacity; /* in bytes, bookkeeping included */
    Counters *counters;
    DigestIndex index;
    Chain by_use;
} Cache;

/* Gives a hold on the product, or NULL. */
Product *cache_find(Cache *cache, const Digest *key);

/* Takes a hold of its own, unless the product is too large to keep. */
void cache_add(Cache *cache, const Digest *key, Product *product);

void cache_clear(Cache *cache);

#endif
