#include "server/cache/redis.h"

#include "base/allocate.h"
#include "server/cache/redis_thread.h"
#include "server/telemetry/log.h"

#include <stdlib.h>

enum {
    PROBE_INTERVAL_MS = 500,
    MOST_UNSTORED_BYTES = 64 << 20,
    COMPLAINT_INTERVAL_MS = 60 * 1000,
};

struct Redis {
    RedisThread thread;
    Counters *counters;
    RedisFetched *fetched;
    uv_async_t has_news;
    uv_timer_t first_deadline;
    uv_timer_t next_probe;
    LinkedList awaited;  /* oldest first */
    RedisCommand *probe; /* or NULL */
    size_t unstored_bytes;
    uint64_t answered_at; /* by redis_clock_ms */
    uint64_t quiet_until;
};

static RedisCommand *start_command(Redis *redis, RedisCommand fields)
{
    RedisCommand *command = allocate(sizeof *command);
    *command = fields;
    redis_thread_give(&redis->thread, command);
    return command;
}

static void free_command(RedisCommand *command)
{
    shared_answer_release(command->answer);
    free(command->cause);
    free(command);
}

static void probe(uv_timer_t *timer)
{
    Redis *redis = timer->data;
    if (!redis->probe)
        redis->probe = start_command(redis, (RedisCommand){.key = digest_of(span_of("probe"))});
}

static void note_failure(Redis *redis, const char *cause)
{
    redis->counters->redis_errors++;
    if (!redis->counters->redis_up)
        return;
    redis->counters->redis_up = false;
    log_event(LOG_WARNING, "redis-down", LOG_FIELDS(LOG_TEXT("cause", cause)), "going on without Redis: %s", cause);
    uv_timer_start(&redis->next_probe, probe, PROBE_INTERVAL_MS, PROBE_INTERVAL_MS);
}

static void note_answer(Redis *redis)
{
    redis->answered_at = redis_clock_ms();
    if (redis->counters->redis_up)
        return;
    redis->counters->redis_up = true;
    log_event(LOG_INFO, "redis-up", NULL, "Redis answers again");
    uv_timer_stop(&redis->next_probe);
}

/* A full or read-only Redis refuses every store, and is still good for fetching. */
static void complain(Redis *redis, const char *what, const char *detail)
{
    uint64_t now = uv_now(redis->has_news.loop);
    if (now < redis->quiet_until)
        return;
    redis->quiet_until = now + COMPLAINT_INTERVAL_MS;
    log_event(LOG_WARNING, "redis-fault", NULL, "Redis %s: %s", what, detail);
}

static void count_outcome(Redis *redis, const RedisCommand *command)
{
    Counters *counters = redis->counters;
    switch (command->outcome) {
    case COMMAND_UNREACHABLE:
        note_failure(redis, command->cause);
        return;
    case COMMAND_OVERDUE:
        return;
    case COMMAND_REFUSED:
        counters->redis_errors++;
        complain(redis, "refused a command", command->cause);
        break;
    case COMMAND_CORRUPT:
        counters->redis_corrupt++;
        complain(redis, "holds a corrupt entry, which will be replaced", command->key.hex);
        break;
    case COMMAND_STORED:
        counters->redis_stores++;
        break;
    case COMMAND_FOUND:
        counters->redis_hits += command->owner != NULL;
        break;
    case COMMAND_MISSING:
        counters->redis_misses += command->owner != NULL;
        break;
    }
    note_answer(redis);
}

static void stop_waiting(Redis *redis, RedisCommand *command, SharedAnswer *answer)
{
    void *owner = command->owner;
    command->owner = NULL;
    linked_list_remove(&command->in_awaited);
    if (redis->awaited.length == 0)
        uv_timer_stop(&redis->first_deadline);
    redis->fetched(owner, answer);
}

static void collect(uv_async_t *has_news)
{
    Redis *redis = has_news->data;
    for (RedisCommand *command = NULL; (command = redis_thread_collect(&redis->thread));) {
        count_outcome(redis, command);
        SharedAnswer *answer = command->answer;
        if (command == redis->probe)
            redis->probe = NULL;
        else if (command->is_store)
            redis->unstored_bytes -= answer->printed.size;
        else if (command->owner)
            stop_waiting(redis, command, answer ? shared_answer_retain(answer) : NULL);
        free_command(command);
    }
}

/* A burst of fetches can overrun a healthy Redis. The late ones then go to the workers, and the rest wait on. */
static void on_first_deadline(uv_timer_t *timer)
{
    Redis *redis = timer->data;
    collect(&redis->has_news); /* it may be the loop that was slow */
    uint64_t now = redis_clock_ms();
    for_each_listed(RedisCommand, command, &redis->awaited, in_awaited) {
        if (command->deadline > now && redis->counters->redis_up) {
            uv_timer_start(timer, on_first_deadline, command->deadline - now, 0);
            return;
        }
        if (redis->answered_at + redis->thread.connection.timeout_ms <= now)
            note_failure(redis, "it is too slow");
        stop_waiting(redis, command, NULL);
    }
}

bool redis_fetch(Redis *redis, const Digest *key, bool is_urgent, void *owner)
{
    if (!redis->counters->redis_up)
        return false;
    size_t timeout_ms = redis->thread.connection.timeout_ms;
    if (redis->awaited.length == 0)
        uv_timer_start(&redis->first_deadline, on_first_deadline, timeout_ms, 0);
    RedisCommand *command = start_command(
        redis, (RedisCommand){.key = *key, .is_urgent = is_urgent, .deadline = redis_clock_ms() + timeout_ms});
    command->owner = owner;
    linked_list_append(&redis->awaited, &command->in_awaited, command);
    return true;
}

/* Nobody waits for a store, so it is tried even while Redis seems to be away. */
void redis_store(Redis *redis, const Digest *key, SharedAnswer *answer)
{
    size_t size = answer->printed.size;
    if (size > LARGEST_REDIS_VALUE || redis->unstored_bytes + size > MOST_UNSTORED_BYTES)
        return;
    redis->unstored_bytes += size;
    start_command(redis, (RedisCommand){.key = *key, .answer = shared_answer_retain(answer), .is_store = true});
}

/* Only an awaited fetch keeps the loop running. */
static void watch(Redis *redis, uv_loop_t *loop)
{
    uv_async_init(loop, &redis->has_news, collect);
    uv_timer_init(loop, &redis->first_deadline);
    uv_timer_init(loop, &redis->next_probe);
    redis->has_news.data = redis->first_deadline.data = redis->next_probe.data = redis;
    uv_unref((uv_handle_t *)&redis->has_news);
    uv_unref((uv_handle_t *)&redis->next_probe);
}

static bool start_thread(Redis *redis, const char *url, Problem *problem)
{
    if (!redis_url_parse(url, &redis->thread.connection.url, problem))
        return false;
    int status = redis_thread_start(&redis->thread);
    return status == 0 || refuse(problem, "cannot start a thread for Redis: %s", uv_strerror(status));
}

Redis *redis_open(uv_loop_t *loop, const Config *config, Counters *counters, RedisFetched *fetched, Problem *problem)
{
    Redis *redis = allocate(sizeof *redis);
    *redis = (Redis){
        .thread = {.connection.timeout_ms = config->redis_timeout_ms,
                   .expiry_seconds = config->redis_expiry_seconds,
                   .has_news = &redis->has_news},
        .counters = counters,
        .fetched = fetched,
    };
    if (!start_thread(redis, config->redis_url, problem)) {
        redis_url_free(&redis->thread.connection.url);
        free(redis);
        return NULL;
    }
    watch(redis, loop);
    counters->redis_up = true;
    probe(&redis->next_probe); /* so that a wrong address or password is logged now */
    return redis;
}

void redis_close(Redis *redis)
{
    redis_thread_stop(&redis->thread);
    for_each_listed(RedisCommand, command, &redis->thread.done, node)
        free_command(command);
    redis_url_free(&redis->thread.connection.url);
}
