#include "server/cache.h"

#include "protocol/memory.h"

#include <stdlib.h>

typedef struct Item {
    IndexEntry entry;
    Link in_order;
    Product *product;
} Item;

static size_t cost_of(const Product *product)
{
    return sizeof(Item) + product_cost(product);
}

static void remove_item(Cache *cache, Item *item)
{
    cache->counters->cache_entries--;
    cache->counters->cache_bytes -= cost_of(item->product);
    index_remove(&cache->index, &item->entry);
    chain_leave(&item->in_order);
    product_release(item->product);
    free(item);
}

Product *cache_find(Cache *cache, const Digest *key)
{
    Item *item = index_find(&cache->index, key);
    if (!item)
        return NULL;
    chain_append(&cache->by_use, &item->in_order, item);
    return product_hold(item->product);
}

void cache_add(Cache *cache, const Digest *key, Product *product)
{
    Counters *counters = cache->counters;
    /* One giant should not push out everything else. */
    if (cost_of(product) > cache->capacity / 2 || index_find(&cache->index, key))
        return;
    while (counters->cache_bytes + cost_of(product) > cache->capacity) {
        remove_item(cache, chain_first(&cache->by_use));
        counters->cache_evictions++;
    }
    Item *item = allocate(sizeof *item);
    *item = (Item){.entry.key = *key, .product = product_hold(product)};
    index_add(&cache->index, &item->entry, item);
    chain_append(&cache->by_use, &item->in_order, item);
    counters->cache_entries++;
    counters->cache_bytes += cost_of(product);
}

void cache_clear(Cache *cache)
{
    for_each_in_chain(Item, item, &cache->by_use, in_order)
        remove_item(cache, item);
}
