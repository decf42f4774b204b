#include "server/cache/digest.h"

#include "base/allocate.h"
#include "base/sha256.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_BUCKETS = 16,
    BUCKET_DIGITS = 12,
};

Digest digest_of(Span bytes)
{
    Digest digest;
    sha256_hex(bytes, digest.hex);
    return digest;
}

bool digests_equal(const Digest *a, const Digest *b)
{
    return memcmp(a->hex, b->hex, DIGEST_LENGTH) == 0;
}

static IndexEntry **bucket_of(const DigestIndex *index, const Digest *key)
{
    size_t number = 0;
    for (size_t i = 0; i < BUCKET_DIGITS; i++)
        number = number * 31 + (size_t)key->hex[i];
    return &index->buckets[number % index->bucket_count];
}

static void insert_entry(DigestIndex *index, IndexEntry *entry)
{
    IndexEntry **bucket = bucket_of(index, &entry->key);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(DigestIndex *index)
{
    DigestIndex old = *index;
    index->bucket_count = old.bucket_count > 0 ? old.bucket_count * 2 : FEWEST_BUCKETS;
    index->buckets = allocate(index->bucket_count * sizeof(IndexEntry *));
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (IndexEntry *entry = old.buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            insert_entry(index, entry);
        }
    }
    free(old.buckets);
}

void index_add(DigestIndex *index, IndexEntry *entry, void *item)
{
    if (index->count == index->bucket_count)
        grow(index);
    entry->item = item;
    insert_entry(index, entry);
    index->count++;
}

void index_remove(DigestIndex *index, IndexEntry *entry)
{
    if (!entry->item)
        return;
    IndexEntry **link = bucket_of(index, &entry->key);
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    entry->item = NULL;
    if (--index->count == 0) {
        free(index->buckets);
        *index = (DigestIndex){0};
    }
}

void *index_find(const DigestIndex *index, const Digest *key)
{
    for (IndexEntry *entry = index->count > 0 ? *bucket_of(index, key) : NULL; entry; entry = entry->next) {
        if (digests_equal(&entry->key, key))
            return entry->item;
    }
    return NULL;
}
