#include "clients/link/connection_pool.h"

#include "clients/link/client_socket.h"
#include "protocol/framing.h"
#include "protocol/http_reader.h"

#include <stdlib.h>

enum {
    LARGEST_REPLY = 1 << 30,
    LARGEST_HEAD = 80 * 1024,
    MS_PER_SECOND = 1000,
};

typedef struct PooledConnection {
    ListNode node;
    ConnectionPool *pool;
    ClientSocket socket;
    FrameReader frames; /* without HTTP; the rest is for HTTP */
    HttpReader http;
    size_t id;     /* of the request that it carries, or NO_REQUEST */
    bool was_idle; /* and has been silent since */
} PooledConnection;

static bool uses_http(const ConnectionPool *pool)
{
    return address_uses_http(&pool->endpoint->address);
}

static void close_connection(PooledConnection *connection)
{
    linked_list_remove(&connection->node);
    client_socket_close(&connection->socket);
}

static void fail(PooledConnection *connection, Answer error)
{
    ConnectionPool *pool = connection->pool;
    size_t id = connection->id;
    bool was_idle = connection->was_idle;
    close_connection(connection);
    if (!was_idle) {
        pool->failed(pool->context, id, error);
        return;
    }
    answer_free(&error);
    if (id != NO_REQUEST)
        pool->undelivered(pool->context, id);
}

static void refuse_reply(PooledConnection *connection, const char *cause)
{
    fail(connection, unreachable_error(connection->pool->endpoint, "bad reply from", cause));
}

static void deliver_frames(PooledConnection *connection)
{
    Span message;
    FrameStatus status = FRAME_NONE;
    while (connection->node.list && (status = frame_reader_next(&connection->frames, &message)) == FRAME_READY)
        connection->pool->received(connection->pool->context, NO_REQUEST, message);
    if (connection->node.list && status != FRAME_NONE)
        refuse_reply(connection, status == FRAME_BROKEN ? connection->frames.fault : "it is too large");
}

/* For a reply that is not the daemon's JSON-RPC, such as a proxy's page. */
static Answer error_for_status(const Endpoint *endpoint, const HttpMessage *reply)
{
    int status = reply->status;
    RpcCode code = RPC_INVALID_REQUEST;
    if (status == HTTP_STATUS_UNAUTHORIZED || status == HTTP_STATUS_FORBIDDEN)
        code = RPC_BAD_TOKEN;
    else if (status == HTTP_STATUS_PAYLOAD_TOO_LARGE)
        code = RPC_LIMIT_PASSED;
    else if (status == HTTP_STATUS_TOO_MANY_REQUESTS)
        code = RPC_BUSY;
    else if (status == HTTP_STATUS_REQUEST_TIMEOUT || status >= HTTP_STATUS_INTERNAL_SERVER_ERROR)
        code = RPC_DAEMON_UNREACHABLE;
    Answer error = answer_error(code, "the daemon at %s, or a proxy before it, answered HTTP %d%s", endpoint->text,
                                status, code == RPC_BAD_TOKEN ? ": the token is missing or wrong" : "");
    size_t seconds = 0;
    if (span_to_size(http_header(reply, HTTP_RETRY_AFTER), &seconds) && seconds < UINT32_MAX / MS_PER_SECOND)
        error.retry_after_ms = seconds * MS_PER_SECOND;
    return error;
}

static bool holds_rpc_error(Span body)
{
    JsonFault fault;
    return json_check(body, &fault) && json_member(json_member(body, "error"), "code").data;
}

static void deliver_response(PooledConnection *connection)
{
    ConnectionPool *pool = connection->pool;
    const HttpMessage *reply = &connection->http.message;
    Span text = span_trim(buffer_span(&reply->body));
    size_t id = connection->id;
    connection->id = NO_REQUEST;
    connection->was_idle = true;
    /* A reply that comes before the request has all gone leaves the rest of it in the way of the next. */
    if (!reply->keeps_alive || http_reader_unparsed_bytes(&connection->http) > 0 ||
        client_socket_unsent_bytes(&connection->socket) > 0)
        close_connection(connection);
    if (reply->body.failed)
        pool->failed(pool->context, id, answer_out_of_memory());
    else if (reply->status == HTTP_STATUS_OK || holds_rpc_error(text))
        pool->received(pool->context, id, text);
    else
        pool->failed(pool->context, id, error_for_status(pool->endpoint, reply));
    http_reader_restart(&connection->http);
}

static void read_response(PooledConnection *connection)
{
    HttpReader *reader = &connection->http;
    bool is_first = !connection->was_idle && reader->message.head_bytes == 0;
    connection->was_idle = false;
    HttpStep step = http_reader_next(reader);
    if (step == HTTP_STEP_HEAD)
        step = http_reader_next(reader);
    if (step == HTTP_STEP_COMPLETE)
        deliver_response(connection);
    else if (step == HTTP_STEP_BROKEN && is_first && reader->parser.error == HPE_INVALID_CONSTANT)
        fail(connection, wrong_scheme_error(connection->pool->endpoint, "HTTP"));
    else if (step != HTTP_STEP_NONE)
        refuse_reply(connection, step == HTTP_STEP_BROKEN ? "it is not HTTP" : "it is too large");
}

static char *on_room_needed(void *context, size_t *size)
{
    PooledConnection *connection = context;
    return uses_http(connection->pool) ? http_reader_room(&connection->http, size)
                                       : frame_reader_room(&connection->frames, size);
}

static void on_received(void *context, size_t count)
{
    PooledConnection *connection = context;
    if (!uses_http(connection->pool)) {
        frame_reader_received(&connection->frames, count);
        deliver_frames(connection);
    } else if (connection->id == NO_REQUEST) {
        close_connection(connection);
    } else {
        http_reader_received(&connection->http, count);
        read_response(connection);
    }
}

static void on_ended(void *context, Answer error)
{
    PooledConnection *connection = context;
    if (connection->id != NO_REQUEST && http_reader_ends_at_close(&connection->http)) {
        answer_free(&error);
        deliver_response(connection);
    } else {
        fail(connection, error);
    }
}

static void on_sent(void *context)
{
    const PooledConnection *connection = context;
    connection->pool->sent(connection->pool->context);
}

static void on_closed(void *context)
{
    PooledConnection *connection = context;
    frame_reader_free(&connection->frames);
    http_reader_free(&connection->http);
    free(connection);
}

static PooledConnection *find_or_open_connection(ConnectionPool *pool)
{
    for_each_listed(PooledConnection, connection, &pool->connections, node) {
        if (connection->id == NO_REQUEST)
            return connection;
    }
    static const ClientSocketEvents events = {on_room_needed, on_received, on_ended, on_sent, on_closed};
    PooledConnection *connection = calloc(1, sizeof *connection);
    if (!connection || !client_socket_open(&connection->socket, pool->loop, pool->endpoint, &events, connection)) {
        free(connection);
        return NULL;
    }
    connection->pool = pool;
    connection->frames.max_message_bytes = LARGEST_REPLY;
    http_reader_begin(&connection->http, HTTP_RESPONSE, LARGEST_HEAD, LARGEST_REPLY);
    linked_list_append(&pool->connections, &connection->node, connection);
    return connection;
}

static void print_post_head(Buffer *out, const Endpoint *endpoint, size_t size)
{
    buffer_append_text(out, "POST /rpc HTTP/1.1\r\nHost: ");
    address_print_authority(out, &endpoint->address);
    buffer_printf(out, "\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n", size);
    if (endpoint->token)
        buffer_printf(out, "Authorization: Bearer %s\r\n", endpoint->token);
    buffer_append_text(out, "\r\n");
}

bool connection_pool_send(ConnectionPool *pool, size_t id, Buffer *message)
{
    PooledConnection *connection = find_or_open_connection(pool);
    if (!connection) {
        buffer_free(message);
        return false;
    }
    Buffer parts[] = {{0}, buffer_take(message)};
    if (uses_http(pool)) {
        connection->id = id;
        print_post_head(&parts[0], pool->endpoint, parts[1].size);
    } else {
        frame_append_header(&parts[0], FRAMING_HEADERS, parts[1].size);
    }
    return client_socket_write(&connection->socket, parts, COUNT_OF(parts));
}

void connection_pool_cancel(ConnectionPool *pool, size_t id)
{
    if (uses_http(pool))
        return;
    Buffer message = {0};
    buffer_printf(&message, "{\"jsonrpc\":\"2.0\",\"method\":\"$/cancelRequest\",\"params\":{\"id\":%zu}}", id);
    (void)connection_pool_send(pool, NO_REQUEST, &message); /* the request is answered either way */
}

size_t connection_pool_unsent_bytes(const ConnectionPool *pool)
{
    size_t count = 0;
    for_each_listed(PooledConnection, connection, &pool->connections, node)
        count += client_socket_unsent_bytes(&connection->socket);
    return count;
}

void connection_pool_close(ConnectionPool *pool)
{
    while (pool->connections.first)
        close_connection(linked_list_first(&pool->connections));
}
