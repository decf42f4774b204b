/* A blocking connection to Redis, on which no step takes more than its time or its memory, whatever the peer does. */
#ifndef PROTOCOL_REDIS_REDIS_CONNECTION_H
#define PROTOCOL_REDIS_REDIS_CONNECTION_H

#include "base/digest.h"
#include "protocol/redis/redis_url.h"

#include <hiredis/hiredis.h>

enum {
    LARGEST_REDIS_VALUE = 32 << 20,
};

typedef struct RedisReply {
    int type; /* a string, a status, an error or nil, by hiredis's numbers */
    Buffer text;
} RedisReply;

/* Set the first two, and zero the rest. */
typedef struct RedisConnection {
    RedisUrl url;
    size_t timeout_ms;
    redisContext *context; /* NULL while there is no connection */
    redisReader *reader;
    size_t unsent_bytes;
    RedisReply reply;
} RedisConnection;

uint64_t redis_clock_ms(void);

/* After any failure the connection is closed. */
bool redis_connection_open(RedisConnection *connection, Problem *problem);
void redis_connection_close(RedisConnection *connection);

/* Commands are added, then sent together, and then their replies are read in order, each into `reply`. */
void redis_connection_add_get(RedisConnection *connection, const Digest *key);
void redis_connection_add_set(RedisConnection *connection, const Digest *key, Span value, size_t expiry_seconds);
bool redis_connection_send(RedisConnection *connection, Problem *problem);
bool redis_connection_receive(RedisConnection *connection, Problem *problem);

#endif
