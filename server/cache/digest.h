/* SHA-256 digests, and an index that finds things by theirs. */
#ifndef SERVER_CACHE_DIGEST_H
#define SERVER_CACHE_DIGEST_H

#include "base/buffer.h"
#include "opt/optimize.h"

enum {
    DIGEST_LENGTH = HASH_TEXT_SIZE - 1,
};

typedef struct Digest {
    char hex[HASH_TEXT_SIZE];
} Digest;

Digest digest_of(Span bytes);
bool digests_equal(const Digest *a, const Digest *b);

/* Sits inside the item. */
typedef struct IndexEntry {
    Digest key;
    struct IndexEntry *next;
    void *item; /* NULL while it is in no index */
} IndexEntry;

/* All zeroes is empty, and an index that has become empty holds no memory. */
typedef struct DigestIndex {
    IndexEntry **buckets;
    size_t bucket_count;
    size_t count;
} DigestIndex;

/* The entry's key is set, and not in the index yet. */
void index_add(DigestIndex *index, IndexEntry *entry, void *item);

/* Does nothing to an entry that is in no index. */
void index_remove(DigestIndex *index, IndexEntry *entry);

/* The item, or NULL. */
void *index_find(const DigestIndex *index, const Digest *key);

#endif
