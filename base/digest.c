#include "base/digest.h"

#include "base/allocate.h"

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

bool is_hash(Span text)
{
    size_t length = 0;
    while (length < text.size && text.data[length] && strchr("0123456789abcdef", text.data[length]))
        length++;
    return length == DIGEST_LENGTH && length == text.size;
}

static LinkedList *bucket_of(const DigestIndex *index, const Digest *key)
{
    size_t number = 0;
    for (size_t i = 0; i < BUCKET_DIGITS; i++)
        number = number * 31 + (size_t)key->hex[i];
    return &index->buckets[number % index->bucket_count];
}

static void grow(DigestIndex *index)
{
    DigestIndex old = *index;
    index->bucket_count = old.bucket_count > 0 ? old.bucket_count * 2 : FEWEST_BUCKETS;
    index->buckets = allocate(index->bucket_count * sizeof *index->buckets);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (ListNode *node; (node = old.buckets[i].first);)
            linked_list_append(bucket_of(index, &((IndexEntry *)node)->key), node, node->item);
    }
    free(old.buckets);
}

void index_add(DigestIndex *index, IndexEntry *entry, void *item)
{
    if (index->count == index->bucket_count)
        grow(index);
    linked_list_append(bucket_of(index, &entry->key), &entry->node, item);
    index->count++;
}

void index_remove(DigestIndex *index, IndexEntry *entry)
{
    if (!entry->node.list)
        return;
    linked_list_remove(&entry->node);
    if (--index->count == 0) {
        free(index->buckets);
        *index = (DigestIndex){0};
    }
}

static void *find_from(const ListNode *node, const Digest *key)
{
    while (node && !digests_equal(&((const IndexEntry *)node)->key, key))
        node = node->next;
    return list_node_item(node);
}

void *index_find(const DigestIndex *index, const Digest *key)
{
    return index->count > 0 ? find_from(bucket_of(index, key)->first, key) : NULL;
}

void *index_find_next(const IndexEntry *entry)
{
    return find_from(entry->node.next, &entry->key);
}
