/* SHA-256 digests, and an index that finds things by theirs. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include "base/buffer.h"
#include "base/linked_list.h"
#include "base/sha256.h"

enum {
    DIGEST_LENGTH = HASH_TEXT_SIZE - 1,
};

typedef struct Digest {
    char hex[HASH_TEXT_SIZE];
} Digest;

Digest digest_of(Span bytes);
bool digests_equal(const Digest *a, const Digest *b);

/* Whether the text is a digest's. One that becomes part of a path had better be. */
bool is_hash(Span text);

/* Sits inside the item. */
typedef struct IndexEntry {
    ListNode node; /* first, so that it leads to the entry */
    Digest key;
} IndexEntry;

/* All zeroes is empty, and an index that has become empty holds no memory. */
typedef struct DigestIndex {
    LinkedList *buckets;
    size_t bucket_count;
    size_t count;
} DigestIndex;

/* The entry's key is set. Several entries may have one key. */
void index_add(DigestIndex *index, IndexEntry *entry, void *item);

/* Does nothing to an entry that is in no index. */
void index_remove(DigestIndex *index, IndexEntry *entry);

/* The oldest item with the key, and the next one after an entry. NULL if there is none. */
void *index_find(const DigestIndex *index, const Digest *key);
void *index_find_next(const IndexEntry *entry);

#endif
