#include "protocol/redis/redis_connection.h"

#include "base/os/sockets.h"

#define KEY_FORMAT "spvopt:%s"

enum {
    SLOWEST_BYTES_PER_MS = 10000, /* a large value gets more time than the timeout */
    LONGEST_REPLY = 2 * LARGEST_REDIS_VALUE,
    READ_BYTES = 64 << 10,
    NANOSECONDS_PER_MS = 1000000,
};

uint64_t redis_clock_ms(void)
{
    return uv_hrtime() / NANOSECONDS_PER_MS;
}

static void *keep_string(const redisReadTask *task, char *text, size_t size)
{
    RedisReply *reply = task->privdata;
    reply->type = task->type;
    buffer_clear(&reply->text);
    buffer_append(&reply->text, (Span){text, size});
    return reply->text.failed ? NULL : reply;
}

static void *keep_nil(const redisReadTask *task)
{
    RedisReply *reply = task->privdata;
    reply->type = REDIS_REPLY_NIL;
    return reply;
}

/* No command of ours has another kind of reply, and hiredis's own functions would allocate whatever length a peer
 * claims for an array. */
static redisReplyObjectFunctions reply_functions = {.createString = keep_string, .createNil = keep_nil};

void redis_connection_close(RedisConnection *connection)
{
    redisFree(connection->context);
    redisReaderFree(connection->reader);
    buffer_free(&connection->reply.text);
    *connection = (RedisConnection){.url = connection->url, .timeout_ms = connection->timeout_ms};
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
    return redis_clock_ms() - started_at >= connection->timeout_ms + bytes / SLOWEST_BYTES_PER_MS;
}

/* A failure to add a command stays in the context, and shows when it is sent. */
void redis_connection_add_get(RedisConnection *connection, const Digest *key)
{
    redisAppendCommand(connection->context, "GET " KEY_FORMAT, key->hex);
}

void redis_connection_add_set(RedisConnection *connection, const Digest *key, Span value, size_t expiry_seconds)
{
    redisAppendCommand(connection->context, "SET " KEY_FORMAT " %b EX %llu", key->hex, value.data, value.size,
                       (unsigned long long)expiry_seconds);
    connection->unsent_bytes += value.size;
}

bool redis_connection_send(RedisConnection *connection, Problem *problem)
{
    redisContext *context = connection->context;
    uint64_t started_at = redis_clock_ms();
    for (int done = 0; !done;) {
        if (redisBufferWrite(context, &done) != REDIS_OK ||
            (!done && is_late(connection, started_at, connection->unsent_bytes)))
            return fail(connection, is_late(connection, started_at, 0) ? "it is too slow" : context->errstr, problem);
    }
    connection->unsent_bytes = 0;
    return true;
}

/* Returns the count of bytes, or a libuv status. The context's own reader would not tell how much it has taken in. */
static int feed_reader(RedisConnection *connection)
{
    char room[READ_BYTES];
    int count = os_receive(connection->context->fd, room, sizeof room);
    if (count > 0)
        redisReaderFeed(connection->reader, room, (size_t)count);
    return count == 0 ? UV_ECONNRESET : count == UV_EINTR ? 0 : count;
}

bool redis_connection_receive(RedisConnection *connection, Problem *problem)
{
    uint64_t started_at = redis_clock_ms();
    void *reply = NULL;
    size_t bytes = 0;
    while (redisReaderGetReply(connection->reader, &reply) == REDIS_OK && !reply && bytes <= LONGEST_REPLY) {
        int count = is_late(connection, started_at, bytes) ? UV_EAGAIN : feed_reader(connection);
        if (count < 0)
            return fail(connection, count == UV_EAGAIN ? "it is too slow" : uv_strerror(count), problem);
        bytes += (size_t)count;
    }
    return reply == &connection->reply || fail(connection, "its reply makes no sense", problem);
}

/* The reply to AUTH is not quoted, since a server that does not know the command repeats its arguments. */
static bool confirm(RedisConnection *connection, const char *refusal, Problem *problem)
{
    return redis_connection_send(connection, problem) && redis_connection_receive(connection, problem) &&
           (connection->reply.type == REDIS_REPLY_STATUS || fail(connection, refusal, problem));
}

static bool log_in(RedisConnection *connection, Problem *problem)
{
    const RedisUrl *url = &connection->url;
    if (url->password && url->user)
        redisAppendCommand(connection->context, "AUTH %s %s", url->user, url->password);
    else if (url->password)
        redisAppendCommand(connection->context, "AUTH %s", url->password);
    if (url->password && !confirm(connection, "it refused the password", problem))
        return false;
    if (url->database)
        redisAppendCommand(connection->context, "SELECT %s", url->database);
    return !url->database || confirm(connection, "it refused the database", problem);
}

bool redis_connection_open(RedisConnection *connection, Problem *problem)
{
    const RedisUrl *url = &connection->url;
    struct timeval timeout = {(long)(connection->timeout_ms / 1000), (long)(connection->timeout_ms % 1000 * 1000)};
    connection->reader = redisReaderCreateWithFunctions(&reply_functions);
    connection->context = url->path ? redisConnectUnixWithTimeout(url->path, timeout)
                                    : redisConnectWithTimeout(url->host, url->port, timeout);
    if (!connection->reader || !connection->context)
        return fail(connection, "out of memory", problem);
    if (connection->context->err || redisSetTimeout(connection->context, timeout) != REDIS_OK)
        return fail(connection, connection->context->errstr, problem);
    os_close_on_exec(connection->context->fd); /* or workers would inherit it */
    connection->reader->privdata = &connection->reply;
    return log_in(connection, problem);
}
