#include "server/cache/cache.h"

#include "base/allocate.h"

#include <stdlib.h>

/* Each share is the capacity divided by this. */
enum {
    LARGEST_ITEM_SHARE = 2,
    PROTECTED_SHARE = 3,
    EVICTED_SHARE = 16,
    PROBATION_SHARE = 64,
};

enum {
    EVICTED_PER_RESULT = 4, /* a cycle that outruns the evicted keys looks like new keys, and gets no hits */
};

typedef struct Item {
    IndexEntry entry;
    ListNode in_segment;
    CacheSegment *segment;
    uint64_t last_use;
    SharedAnswer *answer; /* NULL once it is evicted */
} Item;

static size_t cost_of(const SharedAnswer *answer)
{
    return sizeof(Item) + (answer ? shared_answer_cost(answer) : 0);
}

static void enter(Cache *cache, Item *item, CacheSegment *segment)
{
    item->segment = segment;
    linked_list_append(&segment->items, &item->in_segment, item);
    segment->bytes += cost_of(item->answer);
    cache->counters->cache_bytes += cost_of(item->answer);
    cache->counters->cache_entries += item->answer != NULL;
}

static void leave(Cache *cache, Item *item)
{
    linked_list_remove(&item->in_segment);
    item->segment->bytes -= cost_of(item->answer);
    cache->counters->cache_bytes -= cost_of(item->answer);
    cache->counters->cache_entries -= item->answer != NULL;
}

static void remove_item(Cache *cache, Item *item)
{
    leave(cache, item);
    index_remove(&cache->index, &item->entry);
    shared_answer_release(item->answer);
    free(item);
}

SharedAnswer *cache_find(Cache *cache, const Digest *key)
{
    Item *item = index_find(&cache->index, key);
    if (!item || !item->answer)
        return NULL;
    leave(cache, item);
    item->last_use = ++cache->clock;
    enter(cache, item, &cache->reused);
    return shared_answer_retain(item->answer);
}

/* Either may be NULL. */
static Item *older(Item *a, Item *b)
{
    return !b || (a && a->last_use < b->last_use) ? a : b;
}

static Item *oldest_unprotected(const Cache *cache)
{
    return older(linked_list_first(&cache->fresh.items), linked_list_first(&cache->probation.items));
}

static Item *oldest_result(const Cache *cache)
{
    return older(oldest_unprotected(cache), linked_list_first(&cache->reused.items));
}

/* `last_use` is that of the key that needs the room, or 0 if it is new. */
static Item *choose_victim(const Cache *cache, uint64_t last_use)
{
    Item *oldest = oldest_result(cache);
    if (oldest->last_use < last_use)
        return oldest;
    if (cache->probation.bytes > cache->capacity / PROBATION_SHARE)
        return linked_list_first(&cache->probation.items);
    Item *unprotected = oldest_unprotected(cache);
    return unprotected && cache->reused.bytes <= cache->capacity / PROTECTED_SHARE ? unprotected : oldest;
}

static void evict(Cache *cache, Item *item)
{
    leave(cache, item);
    shared_answer_release(item->answer);
    item->answer = NULL;
    enter(cache, item, &cache->evicted);
    cache->counters->cache_evictions++;
    while (cache->evicted.bytes > cache->capacity / EVICTED_SHARE ||
           cache->evicted.items.length > EVICTED_PER_RESULT * (cache->counters->cache_entries + 1))
        remove_item(cache, linked_list_first(&cache->evicted.items));
}

void cache_add(Cache *cache, const Digest *key, SharedAnswer *answer)
{
    Item *known = index_find(&cache->index, key);
    if (cost_of(answer) > cache->capacity / LARGEST_ITEM_SHARE || (known && known->answer))
        return;
    uint64_t last_use = known ? known->last_use : 0;
    const Item *oldest = oldest_result(cache);
    bool is_late = known && oldest && last_use < oldest->last_use;
    if (known)
        remove_item(cache, known);
    while (cache->counters->cache_bytes + cost_of(answer) > cache->capacity)
        evict(cache, choose_victim(cache, last_use));

    Item *item = allocate(sizeof *item);
    *item = (Item){.entry.key = *key, .last_use = ++cache->clock, .answer = shared_answer_retain(answer)};
    index_add(&cache->index, &item->entry, item);
    enter(cache, item, is_late ? &cache->probation : &cache->fresh);
}

void cache_clear(Cache *cache)
{
    CacheSegment *segments[] = {&cache->fresh, &cache->reused, &cache->probation, &cache->evicted};
    for (size_t i = 0; i < COUNT_OF(segments); i++) {
        for_each_listed(Item, item, &segments[i]->items, in_segment)
            remove_item(cache, item);
    }
}
