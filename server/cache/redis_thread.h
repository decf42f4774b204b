/* The thread that talks to Redis. Name lookup, waiting, checksums and copies all happen here, and not on the loop. */
#ifndef SERVER_CACHE_REDIS_THREAD_H
#define SERVER_CACHE_REDIS_THREAD_H

#include "base/linked_list.h"
#include "protocol/redis/redis_connection.h"
#include "server/cache/shared_answer.h"

#include <uv.h>

typedef enum CommandOutcome {
    COMMAND_UNREACHABLE,
    COMMAND_REFUSED, /* Redis answered with an error */
    COMMAND_OVERDUE, /* it was not tried */
    COMMAND_STORED,
    COMMAND_FOUND,
    COMMAND_MISSING,
    COMMAND_CORRUPT,
} CommandOutcome;

/* A GET or a SET. It belongs to the thread from redis_thread_give until redis_thread_collect. */
typedef struct RedisCommand {
    ListNode node;
    Digest key;
    SharedAnswer *answer; /* what to store; or NULL, and then what was found */
    bool is_store;
    bool is_urgent;
    uint64_t deadline; /* by redis_clock_ms; 0 is none */
    CommandOutcome outcome;
    char *cause; /* of the first two outcomes */

    /* The thread never touches these two. */
    void *owner; /* NULL unless somebody waits */
    ListNode in_awaited;
} RedisCommand;

/* Set the first three, and zero the rest. */
typedef struct RedisThread {
    RedisConnection connection;
    size_t expiry_seconds;
    uv_async_t *has_news; /* is sent when commands are done */

    uv_thread_t thread;
    uv_mutex_t lock; /* over what follows */
    uv_cond_t has_work;
    LinkedList urgent;
    LinkedList to_do;
    LinkedList done;
    bool stopping;
} RedisThread;

/* Returns a libuv status. */
int redis_thread_start(RedisThread *thread);
void redis_thread_give(RedisThread *thread, RedisCommand *command);

/* A command that is done, or NULL. */
RedisCommand *redis_thread_collect(RedisThread *thread);

/* Waits for the commands in hand, as long as Redis answers. All are then in `done`, which needs no lock any more. */
void redis_thread_stop(RedisThread *thread);

#endif
