#include "server/redis_link.h"

#include "base/allocate.h"

#include <assert.h>
#include <fcntl.h>
#include <hiredis/sds.h>
#include <uv.h>

enum {
    MOST_WORDS = 5,
    SLOWEST_BYTES_PER_MS = 10000, /* a large value gets more time than the timeout */
    LONGEST_REPLY = 2 * LARGEST_REDIS_VALUE,
    NANOSECONDS_PER_MS = 1000000,
};

#if HIREDIS_MAJOR >= 1
typedef size_t ElementCount;
#else
typedef int ElementCount;
#endif

/* No command of ours is answered with an array, and hiredis would allocate whatever length a peer claims for one. */
static void *refuse_array(const redisReadTask *task, ElementCount count)
{
    (void)task;
    (void)count;
    return NULL;
}

void redis_link_close(RedisLink *link)
{
    redisFree(link->context);
    link->context = NULL;
}

static bool fail(RedisLink *link, const char *cause, Problem *problem)
{
    refuse(problem, "%s", cause);
    redis_link_close(link);
    return false;
}

/* The socket's timeouts bound each system call, and this bounds a peer that keeps them from expiring. */
static bool is_late(const RedisLink *link, uint64_t started_at, size_t bytes)
{
    return (uv_hrtime() - started_at) / NANOSECONDS_PER_MS >= link->timeout_ms + bytes / SLOWEST_BYTES_PER_MS;
}

static bool fail_transfer(RedisLink *link, uint64_t started_at, Problem *problem)
{
    return fail(link, is_late(link, started_at, 0) ? "it is too slow" : link->context->errstr, problem);
}

bool redis_link_add(RedisLink *link, const Span *words, size_t count, Problem *problem)
{
    assert(count <= MOST_WORDS);
    const char *texts[MOST_WORDS];
    size_t sizes[MOST_WORDS];
    for (size_t i = 0; i < count; i++) {
        texts[i] = words[i].data;
        sizes[i] = words[i].size;
    }
    return redisAppendCommandArgv(link->context, (int)count, texts, sizes) == REDIS_OK ||
           fail(link, link->context->errstr, problem);
}

bool redis_link_send(RedisLink *link, Problem *problem)
{
    uint64_t started_at = uv_hrtime();
    size_t bytes = sdslen(link->context->obuf);
    for (int done = 0; !done;) {
        if (redisBufferWrite(link->context, &done) != REDIS_OK || (!done && is_late(link, started_at, bytes)))
            return fail_transfer(link, started_at, problem);
    }
    return true;
}

redisReply *redis_link_receive(RedisLink *link, Problem *problem)
{
    redisContext *context = link->context;
    uint64_t started_at = uv_hrtime();
    void *reply = NULL;
    while (redisGetReplyFromReader(context, &reply) == REDIS_OK) {
        if (reply)
            return reply;
        if (context->reader->len > LONGEST_REPLY)
            break;
        if (is_late(link, started_at, context->reader->len) || redisBufferRead(context) != REDIS_OK) {
            fail_transfer(link, started_at, problem);
            return NULL;
        }
    }
    fail(link, "its reply makes no sense", problem);
    return NULL;
}

/* The reply to AUTH is not quoted, since a server that does not know the command repeats its arguments. */
static bool greet(RedisLink *link, const Span *words, size_t count, const char *refusal, Problem *problem)
{
    if (!redis_link_add(link, words, count, problem) || !redis_link_send(link, problem))
        return false;
    redisReply *reply = redis_link_receive(link, problem);
    if (!reply)
        return false;
    bool accepted = reply->type == REDIS_REPLY_STATUS;
    freeReplyObject(reply);
    return accepted || fail(link, refusal, problem);
}

static bool log_in(RedisLink *link, Problem *problem)
{
    const RedisUrl *url = &link->url;
    if (url->password) {
        Span words[] = {span_of("AUTH"), span_of(url->user ? url->user : url->password), span_of(url->password)};
        if (!greet(link, words, url->user ? 3 : 2, "it refused the password", problem))
            return false;
    }
    return !url->database ||
           greet(link, (Span[]){span_of("SELECT"), span_of(url->database)}, 2, "it refused the database", problem);
}

bool redis_link_open(RedisLink *link, Problem *problem)
{
    const RedisUrl *url = &link->url;
    struct timeval timeout = {(long)(link->timeout_ms / 1000), (long)(link->timeout_ms % 1000 * 1000)};
    link->context = url->path ? redisConnectUnixWithTimeout(url->path, timeout)
                              : redisConnectWithTimeout(url->host, url->port, timeout);
    if (!link->context)
        return refuse(problem, "out of memory");
    if (link->context->err || redisSetTimeout(link->context, timeout) != REDIS_OK)
        return fail(link, link->context->errstr, problem);
    (void)fcntl(link->context->fd, F_SETFD, FD_CLOEXEC); /* or workers would inherit it */

    link->builders = *link->context->reader->fn;
    link->builders.createArray = refuse_array;
    link->context->reader->fn = &link->builders;
    return log_in(link, problem);
}
