#include "server/cache/redis_connection.h"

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

void redis_connection_close(RedisConnection *connection)
{
    redisFree(connection->context);
    connection->context = NULL;
}

static bool fail(RedisConnection *connection, const char *cause, Problem *problem)
{
    refuse(problem, "%s", cause);
    redis_connection_close(connection);
    return false;
}

/* The socket's timeouts bound each system call, and this bounds a peer that keeps them from expiring. */
static bool is_late(const RedisConnection *connection, uint64_t started_at, size_t bytes)
{
    return (uv_hrtime() - started_at) / NANOSECONDS_PER_MS >= connection->timeout_ms + bytes / SLOWEST_BYTES_PER_MS;
}

static bool fail_transfer(RedisConnection *connection, uint64_t started_at, Problem *problem)
{
    return fail(connection, is_late(connection, started_at, 0) ? "it is too slow" : connection->context->errstr,
                problem);
}

bool redis_connection_add(RedisConnection *connection, const Span *words, size_t count, Problem *problem)
{
    assert(count <= MOST_WORDS);
    const char *texts[MOST_WORDS];
    size_t sizes[MOST_WORDS];
    for (size_t i = 0; i < count; i++) {
        texts[i] = words[i].data;
        sizes[i] = words[i].size;
    }
    return redisAppendCommandArgv(connection->context, (int)count, texts, sizes) == REDIS_OK ||
           fail(connection, connection->context->errstr, problem);
}

bool redis_connection_send(RedisConnection *connection, Problem *problem)
{
    uint64_t started_at = uv_hrtime();
    size_t bytes = sdslen(connection->context->obuf);
    for (int done = 0; !done;) {
        if (redisBufferWrite(connection->context, &done) != REDIS_OK ||
            (!done && is_late(connection, started_at, bytes)))
            return fail_transfer(connection, started_at, problem);
    }
    return true;
}

redisReply *redis_connection_receive(RedisConnection *connection, Problem *problem)
{
    redisContext *context = connection->context;
    uint64_t started_at = uv_hrtime();
    void *reply = NULL;
    while (redisGetReplyFromReader(context, &reply) == REDIS_OK) {
        if (reply)
            return reply;
        if (context->reader->len > LONGEST_REPLY)
            break;
        if (is_late(connection, started_at, context->reader->len) || redisBufferRead(context) != REDIS_OK) {
            fail_transfer(connection, started_at, problem);
            return NULL;
        }
    }
    fail(connection, "its reply makes no sense", problem);
    return NULL;
}

/* The reply to AUTH is not quoted, since a server that does not know the command repeats its arguments. */
static bool greet(RedisConnection *connection, const Span *words, size_t count, const char *refusal, Problem *problem)
{
    if (!redis_connection_add(connection, words, count, problem) || !redis_connection_send(connection, problem))
        return false;
    redisReply *reply = redis_connection_receive(connection, problem);
    if (!reply)
        return false;
    bool accepted = reply->type == REDIS_REPLY_STATUS;
    freeReplyObject(reply);
    return accepted || fail(connection, refusal, problem);
}

static bool log_in(RedisConnection *connection, Problem *problem)
{
    const RedisUrl *url = &connection->url;
    if (url->password) {
        Span words[] = {span_of("AUTH"), span_of(url->user ? url->user : url->password), span_of(url->password)};
        if (!greet(connection, words, url->user ? 3 : 2, "it refused the password", problem))
            return false;
    }
    return !url->database || greet(connection, (Span[]){span_of("SELECT"), span_of(url->database)}, 2,
                                   "it refused the database", problem);
}

bool redis_connection_open(RedisConnection *connection, Problem *problem)
{
    const RedisUrl *url = &connection->url;
    struct timeval timeout = {(long)(connection->timeout_ms / 1000), (long)(connection->timeout_ms % 1000 * 1000)};
    connection->context = url->path ? redisConnectUnixWithTimeout(url->path, timeout)
                                    : redisConnectWithTimeout(url->host, url->port, timeout);
    if (!connection->context)
        return refuse(problem, "out of memory");
    if (connection->context->err || redisSetTimeout(connection->context, timeout) != REDIS_OK)
        return fail(connection, connection->context->errstr, problem);
    (void)fcntl(connection->context->fd, F_SETFD, FD_CLOEXEC); /* or workers would inherit it */

    connection->builders = *connection->context->reader->fn;
    connection->builders.createArray = refuse_array;
    connection->context->reader->fn = &connection->builders;
    return log_in(connection, problem);
}
