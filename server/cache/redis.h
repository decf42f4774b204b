/* The cache that daemons share, as the loop sees it. No job waits for it longer than the timeout. Once it has failed,
 * no job waits at all until a probe in the background has had an answer. */
#ifndef SERVER_CACHE_REDIS_H
#define SERVER_CACHE_REDIS_H

#include "server/cache/shared_answer.h"
#include "server/config/config.h"
#include "server/telemetry/counters.h"

#include <uv.h>

typedef struct Redis Redis;

/* Comes with a reference to the answer, or with NULL. */
typedef void RedisFetched(void *owner, SharedAnswer *answer);

/* Fails for a bad URL, and not because Redis is away. */
Redis *redis_open(uv_loop_t *loop, const Config *config, Counters *counters, RedisFetched *fetched, Problem *problem);

/* If this returns true, `fetched` follows on a later turn of the loop. Urgent fetches overtake the others. */
bool redis_fetch(Redis *redis, const Digest *key, bool is_urgent, void *owner);

/* Takes a reference of its own, unless the answer is too large or too much waits to be stored. */
void redis_store(Redis *redis, const Digest *key, SharedAnswer *answer);

/* For when no fetch is open. It completes the stores in hand. The caller frees it once the loop is closed. */
void redis_close(Redis *redis);

#endif
