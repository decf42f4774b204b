/* A blocking connection to Redis, on which no step takes more than its time or its memory, whatever the peer does. */
#ifndef SERVER_REDIS_LINK_H
#define SERVER_REDIS_LINK_H

#include "base/buffer.h"
#include "server/redis_url.h"

#include <hiredis/hiredis.h>

enum {
    LARGEST_REDIS_VALUE = 32 << 20,
};

/* Set the first two, and zero the rest. */
typedef struct RedisLink {
    RedisUrl url;
    size_t timeout_ms;
    redisContext *context; /* NULL while there is no connection */
    redisReplyObjectFunctions builders;
} RedisLink;

/* After any failure the link is closed. */
bool redis_link_open(RedisLink *link, Problem *problem);
void redis_link_close(RedisLink *link);

/* Commands are added, then sent together, and then their replies are read in order. */
bool redis_link_add(RedisLink *link, const Span *words, size_t count, Problem *problem);
bool redis_link_send(RedisLink *link, Problem *problem);

/* The caller frees the reply with freeReplyObject. It is never an array. NULL on failure. */
redisReply *redis_link_receive(RedisLink *link, Problem *problem);

#endif
