/* A result as a shared cache holds it. Both functions depend on nothing but their arguments.
 *
 *   "spvopt1 "  checksum  key  module's digest  printed answer
 *
 * The three digests are in hex. The checksum covers all that follows it, so it also finds an entry under a wrong key.
 */
#ifndef SERVER_CACHE_CACHE_ENTRY_H
#define SERVER_CACHE_CACHE_ENTRY_H

#include "base/digest.h"

typedef struct CacheEntry {
    Digest key;
    Digest module_digest;
    Span printed;
} CacheEntry;

void cache_entry_encode(Buffer *out, const CacheEntry *entry);

/* Takes any bytes. On success `entry` points into them, and its answer is a result of `optimize` that can be put in a
 * reply, under either framing, as it is. The caller compares the key. */
bool cache_entry_decode(Span bytes, CacheEntry *entry);

#endif
