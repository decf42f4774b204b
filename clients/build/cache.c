#include "clients/build/cache.h"

#include "base/allocate.h"
#include "base/io/paths.h"
#include "clients/build/disk_cache.h"
#include "clients/output/messages.h"
#include "protocol/redis/redis_connection.h"

#include <stdlib.h>
#include <string.h>

static const char magic[] = "spvopt-build-" BUILD_CACHE_VERSION " ";

enum {
    CHECKSUM_AT = sizeof magic - 1,
    KEY_AT = CHECKSUM_AT + DIGEST_LENGTH,
    PARTS_AT = KEY_AT + DIGEST_LENGTH,
    REDIS_TIMEOUT_MS = 2000, /* it is waited out once at most, since a failure ends the use of Redis */
};

typedef struct PooledConnection {
    ListNode link;
    RedisConnection redis;
} PooledConnection;

struct BuildCache {
    const CacheSettings *settings;
    DiskCache disk;
    uv_mutex_t lock; /* over what follows */
    LinkedList idle_connections;
    int disk_fault;
    char *redis_fault;
    char *redis_refusal;
};

static void encode(Buffer *entry, const Digest *key, const Span *parts, size_t count)
{
    buffer_printf(entry, "%s%s%s", magic, key->hex, key->hex);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(entry, "%zu\n", parts[i].size);
        buffer_append(entry, parts[i]);
    }
    if (!entry->failed)
        memcpy(entry->data + CHECKSUM_AT, digest_of(span_after(buffer_span(entry), KEY_AT)).hex, DIGEST_LENGTH);
}

static bool decode(Span entry, const Digest *key, Span *parts, size_t count)
{
    if (entry.size < PARTS_AT || !span_starts_with(entry, magic) ||
        !span_starts_with(span_after(entry, KEY_AT), key->hex) ||
        !span_starts_with(span_after(entry, CHECKSUM_AT), digest_of(span_after(entry, KEY_AT)).hex))
        return false;
    Span rest = span_after(entry, PARTS_AT);
    for (size_t i = 0; i < count; i++) {
        size_t size = 0;
        if (!span_to_size(span_take_until(&rest, '\n'), &size) || size > rest.size)
            return false;
        parts[i] = (Span){rest.data, size};
        rest = span_after(rest, size);
    }
    return rest.size == 0;
}

static void write_to_disk(BuildCache *cache, const Digest *key, Span entry, Audience audience)
{
    int status = cache->disk.folder ? disk_cache_write(&cache->disk, key, entry, audience) : 0;
    uv_mutex_lock(&cache->lock);
    cache->disk_fault = status < 0 ? status : cache->disk_fault;
    uv_mutex_unlock(&cache->lock);
}

/* NULL if Redis is not used. */
static PooledConnection *take_connection(BuildCache *cache)
{
    uv_mutex_lock(&cache->lock);
    bool is_used = cache->settings->has_redis && !cache->redis_fault;
    PooledConnection *connection = is_used ? linked_list_first(&cache->idle_connections) : NULL;
    if (connection)
        linked_list_remove(&connection->link);
    uv_mutex_unlock(&cache->lock);
    if (is_used && !connection) {
        connection = allocate(sizeof *connection);
        connection->redis = (RedisConnection){cache->settings->redis, .timeout_ms = REDIS_TIMEOUT_MS};
    }
    return connection;
}

/* Stores `entry` if it is not empty, and otherwise fetches into it. Returns whether something was fetched. */
static bool ask_redis(BuildCache *cache, const Digest *key, Buffer *entry)
{
    PooledConnection *connection = entry->size <= LARGEST_REDIS_VALUE ? take_connection(cache) : NULL;
    if (!connection)
        return false;
    RedisConnection *redis = &connection->redis;
    Problem problem;
    bool is_up = redis->context || redis_connection_open(redis, &problem);
    if (is_up && entry->size > 0)
        redis_connection_add_set(redis, key, buffer_span(entry), cache->settings->redis_expiry_seconds);
    else if (is_up)
        redis_connection_add_get(redis, key);
    is_up = is_up && redis_connection_send(redis, &problem) && redis_connection_receive(redis, &problem);
    bool is_fetched = is_up && entry->size == 0 && redis->reply.type == REDIS_REPLY_STRING;
    if (is_fetched)
        buffer_append(entry, buffer_span(&redis->reply.text));

    uv_mutex_lock(&cache->lock);
    if (!is_up && !cache->redis_fault)
        cache->redis_fault = copy_string(problem.text);
    if (is_up && redis->reply.type == REDIS_REPLY_ERROR && !cache->redis_refusal)
        cache->redis_refusal = copy_span(buffer_span(&redis->reply.text));
    linked_list_append(&cache->idle_connections, &connection->link, connection);
    uv_mutex_unlock(&cache->lock);
    return is_fetched;
}

bool build_cache_get(BuildCache *cache, const Digest *key, Buffer *storage, Span *parts, size_t count)
{
    if (cache->disk.folder && disk_cache_read(&cache->disk, key, storage) &&
        decode(buffer_span(storage), key, parts, count))
        return true;
    buffer_clear(storage);
    if (!ask_redis(cache, key, storage) || !decode(buffer_span(storage), key, parts, count))
        return false;
    /* Redis does not say who may read the sources. */
    write_to_disk(cache, key, buffer_span(storage), (Audience){.readers = READERS_OWNER});
    return true;
}

void build_cache_put(BuildCache *cache, const Digest *key, const Span *parts, size_t count, Audience audience)
{
    Buffer entry = {0};
    encode(&entry, key, parts, count);
    if (!entry.failed) {
        write_to_disk(cache, key, buffer_span(&entry), audience);
        ask_redis(cache, key, &entry);
    }
    buffer_free(&entry);
}

BuildCache *build_cache_open(const CacheSettings *settings)
{
    BuildCache *cache = allocate(sizeof *cache);
    cache->settings = settings;
    if (settings->folder)
        cache->disk = (DiskCache){path_join(settings->folder, "builds-" BUILD_CACHE_VERSION), settings->limit};
    if (uv_mutex_init(&cache->lock) < 0)
        out_of_memory();
    return cache;
}

void build_cache_close(BuildCache *cache)
{
    if (cache->disk.folder)
        disk_cache_trim(&cache->disk);
    if (cache->disk_fault < 0)
        print_line("spvopt: warning: cannot write to the cache in %s: %s", cache->settings->folder,
                   uv_strerror(cache->disk_fault));
    if (cache->redis_fault)
        print_line("spvopt: warning: went on without Redis: %s", cache->redis_fault);
    if (cache->redis_refusal)
        print_line("spvopt: warning: Redis refused a command: %s", cache->redis_refusal);
    for_each_listed(PooledConnection, connection, &cache->idle_connections, link) {
        linked_list_remove(&connection->link);
        redis_connection_close(&connection->redis);
        free(connection);
    }
    uv_mutex_destroy(&cache->lock);
    free(cache->redis_fault);
    free(cache->redis_refusal);
    free(cache->disk.folder);
    free(cache);
}
