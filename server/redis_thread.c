#include "server/redis_thread.h"

#include "base/allocate.h"
#include "server/cache_entry.h"

#include <stdio.h>
#include <stdlib.h>

#define KEY_PREFIX "spvopt:"

enum {
    LONGEST_ROUND = 64, /* errands that share a round trip */
    NUMBER_SIZE = 24,
    NANOSECONDS_PER_MS = 1000000,
};

uint64_t redis_clock_ms(void)
{
    return uv_hrtime() / NANOSECONDS_PER_MS;
}

static bool add_command(RedisThread *thread, const Errand *errand, Problem *problem)
{
    char key[sizeof KEY_PREFIX + DIGEST_LENGTH];
    (void)snprintf(key, sizeof key, KEY_PREFIX "%s", errand->key.hex);
    if (!errand->is_store)
        return redis_link_add(&thread->link, (Span[]){span_of("GET"), span_of(key)}, 2, problem);

    char seconds[NUMBER_SIZE];
    (void)snprintf(seconds, sizeof seconds, "%zu", thread->expiry_seconds);
    const Product *product = errand->product;
    Buffer value = {0};
    cache_entry_encode(&value, &(CacheEntry){errand->key, product->module_digest, buffer_span(&product->printed)});
    Span words[] = {span_of("SET"), span_of(key), buffer_span(&value), span_of("EX"), span_of(seconds)};
    bool added = redis_link_add(&thread->link, words, COUNT_OF(words), problem);
    buffer_free(&value);
    return added;
}

static ErrandOutcome read_entry(Errand *errand, Span bytes)
{
    CacheEntry entry;
    if (!cache_entry_decode(bytes, &entry) || !digests_equal(&entry.key, &errand->key))
        return ERRAND_CORRUPT;
    Buffer printed = {0};
    buffer_reserve(&printed, entry.printed.size + ROOM_AFTER_ANSWER);
    buffer_append(&printed, entry.printed);
    if (printed.failed)
        return ERRAND_MISSING;
    errand->product = product_create(&printed, &entry.module_digest);
    return ERRAND_FOUND;
}

static ErrandOutcome read_reply(Errand *errand, const redisReply *reply)
{
    if (reply->type == REDIS_REPLY_ERROR) {
        errand->cause = format_string("%.200s", reply->str);
        return ERRAND_REFUSED;
    }
    if (errand->is_store)
        return ERRAND_STORED;
    if (reply->type == REDIS_REPLY_NIL)
        return ERRAND_MISSING;
    return reply->type == REDIS_REPLY_STRING ? read_entry(errand, (Span){reply->str, reply->len}) : ERRAND_CORRUPT;
}

static void hand_back(RedisThread *thread, Errand *errand)
{
    uv_mutex_lock(&thread->lock);
    chain_append(&thread->done, &errand->link, errand);
    uv_mutex_unlock(&thread->lock);
    uv_async_send(thread->has_news);
}

/* Leaves in `round` the errands that got no reply. */
static bool try_round(RedisThread *thread, Chain *round, Problem *problem)
{
    RedisLink *link = &thread->link;
    if (!link->context && !redis_link_open(link, problem))
        return false;
    for_each_in_chain(Errand, errand, round, link) {
        if (!add_command(thread, errand, problem))
            return false;
    }
    if (!redis_link_send(link, problem))
        return false;
    for_each_in_chain(Errand, errand, round, link) {
        redisReply *reply = redis_link_receive(link, problem);
        if (!reply)
            return false;
        errand->outcome = read_reply(errand, reply);
        freeReplyObject(reply);
        hand_back(thread, errand);
    }
    return true;
}

/* Moves up to `most` errands to `round`. Returns false if there are none, which after waiting means it is time to end.
 */
static bool take_errands(RedisThread *thread, Chain *round, size_t most, bool may_wait)
{
    uv_mutex_lock(&thread->lock);
    while (may_wait && thread->urgent.length + thread->to_do.length == 0 && !thread->stopping)
        uv_cond_wait(&thread->has_work, &thread->lock);
    while (thread->urgent.length + thread->to_do.length > 0 && round->length < most) {
        Errand *errand = chain_first(thread->urgent.length > 0 ? &thread->urgent : &thread->to_do);
        chain_append(round, &errand->link, errand);
    }
    uv_mutex_unlock(&thread->lock);
    return round->length > 0;
}

/* Or a Redis that is slower than the daemon's clients would fall behind for ever. */
static void drop_overdue(RedisThread *thread, Chain *round)
{
    uint64_t now = redis_clock_ms();
    for_each_in_chain(Errand, errand, round, link) {
        if (errand->deadline != 0 && errand->deadline <= now) {
            errand->outcome = ERRAND_OVERDUE;
            hand_back(thread, errand);
        }
    }
}

static void run_errands(void *argument)
{
    RedisThread *thread = argument;
    Chain round = {0};
    while (take_errands(thread, &round, LONGEST_ROUND, true)) {
        drop_overdue(thread, &round);
        Problem problem;
        /* Redis may have closed an idle connection, or restarted, and be well. */
        bool is_old = thread->link.context != NULL;
        if (round.length == 0 || try_round(thread, &round, &problem) || (is_old && try_round(thread, &round, &problem)))
            continue;
        /* What came meanwhile would only wait for the same failure. */
        take_errands(thread, &round, SIZE_MAX, false);
        for_each_in_chain(Errand, errand, &round, link) {
            errand->outcome = ERRAND_UNREACHABLE;
            errand->cause = copy_string(problem.text);
            hand_back(thread, errand);
        }
    }
    redis_link_close(&thread->link);
}

int redis_thread_start(RedisThread *thread)
{
    int status = uv_mutex_init(&thread->lock);
    if (status == 0)
        status = uv_cond_init(&thread->has_work);
    return status < 0 ? status : uv_thread_create(&thread->thread, run_errands, thread);
}

void redis_thread_give(RedisThread *thread, Errand *errand)
{
    uv_mutex_lock(&thread->lock);
    chain_append(errand->is_urgent ? &thread->urgent : &thread->to_do, &errand->link, errand);
    uv_cond_signal(&thread->has_work);
    uv_mutex_unlock(&thread->lock);
}

Errand *redis_thread_collect(RedisThread *thread)
{
    uv_mutex_lock(&thread->lock);
    Errand *errand = chain_first(&thread->done);
    if (errand)
        chain_leave(&errand->link);
    uv_mutex_unlock(&thread->lock);
    return errand;
}

void redis_thread_stop(RedisThread *thread)
{
    uv_mutex_lock(&thread->lock);
    thread->stopping = true;
    uv_cond_signal(&thread->has_work);
    uv_mutex_unlock(&thread->lock);
    uv_thread_join(&thread->thread);
    uv_cond_destroy(&thread->has_work);
    uv_mutex_destroy(&thread->lock);
}
