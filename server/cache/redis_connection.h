/* A blocking connection to Redis, on which no step takes more than its time or its memory, whatever the peer does. */
#ifndef SERVER_CACHE_REDIS_CONNECTION_H
#define SERVER_CACHE_REDIS_CONNECTION_H

#include "base/buffer.h"
#include "server/cache/redis_url.h"

#include <hiredis/hiredis.h>

enum {
    LARGEST_REDIS_VALUE = 32 << 20,
};

/* Set the first two, and zero the rest. */
typedef struct RedisConnection {
    RedisUrl url;
    size_t timeout_ms;
    redisContext *context; /* NULL while there is no connection */
    redisReplyObjectFunctions builders;
} RedisConnection;

/* After any failure the link is closed. */
bool redis_connection_open(RedisConnection *connection, Problem *problem);
void redis_connection_close(RedisConnection *connection);

/* Commands are added, then sent together, and then their replies are read in order. */
bool redis_connection_add(RedisConnection *connection, const Span *words, size_t count, Problem *problem);
bool redis_connection_send(RedisConnection *connection, Problem *problem);

/* The caller frees the reply with freeReplyObject. It is never an array. NULL on failure. */
redisReply *redis_connection_receive(RedisConnection *connection, Problem *problem);

#endif
