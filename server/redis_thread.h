/* The thread that talks to Redis. Name lookup, waiting, checksums and copies all happen here, and not on the loop. */
#ifndef SERVER_REDIS_THREAD_H
#define SERVER_REDIS_THREAD_H

#include "server/chain.h"
#include "server/product.h"
#include "server/redis_link.h"

#include <uv.h>

typedef enum ErrandOutcome {
    ERRAND_UNREACHABLE,
    ERRAND_REFUSED, /* Redis answered with an error */
    ERRAND_OVERDUE, /* it was not tried */
    ERRAND_STORED,
    ERRAND_FOUND,
    ERRAND_MISSING,
    ERRAND_CORRUPT,
} ErrandOutcome;

/* A GET or a SET. It belongs to the thread from redis_thread_give until redis_thread_collect. */
typedef struct Errand {
    Link link;
    Digest key;
    Product *product; /* what to store; or NULL, and then what was found */
    bool is_store;
    bool is_urgent;
    uint64_t deadline; /* by redis_clock_ms; 0 is none */
    ErrandOutcome outcome;
    char *cause; /* of the first two outcomes */
} Errand;

/* Set the first three, and zero the rest. */
typedef struct RedisThread {
    RedisLink link;
    size_t expiry_seconds;
    uv_async_t *has_news; /* is sent when errands are done */

    uv_thread_t thread;
    uv_mutex_t lock; /* over what follows */
    uv_cond_t has_work;
    Chain urgent;
    Chain to_do;
    Chain done;
    bool stopping;
} RedisThread;

uint64_t redis_clock_ms(void);

/* Returns a libuv status. */
int redis_thread_start(RedisThread *thread);
void redis_thread_give(RedisThread *thread, Errand *errand);

/* An errand that is done, or NULL. */
Errand *redis_thread_collect(RedisThread *thread);

/* Waits for the errands in hand, as long as Redis answers. All are then in `done`, which needs no lock any more. */
void redis_thread_stop(RedisThread *thread);

#endif
