#include "server/connection.h"

#include "protocol/memory.h"
#include "server/call.h"
#include "server/log.h"

#include <stdlib.h>

/* At either mark the daemon stops reading from the client, whose writes then block. The first is high, so that a
 * simple client can send a whole batch of shaders before it reads anything. */
enum {
    PAUSE_AT_BYTES = 64 << 20,
    PAUSE_AT_OPEN_CALLS = 1024,
};

static bool is_saturated(const Connection *connection)
{
    return connection->held_bytes + connection->transport.backlog >= PAUSE_AT_BYTES ||
           connection->open_calls >= PAUSE_AT_OPEN_CALLS;
}

static bool is_owed_nothing(const Connection *connection)
{
    return connection->open_calls == 0 && connection->transport.backlog == 0;
}

static bool input_is_over(const Connection *connection)
{
    return connection->reader.ended || connection->reader.fault;
}

static void free_if_unused(Connection *connection)
{
    if (connection->open_handles == 0 && connection->open_calls == 0)
        free(connection);
}

static void on_handle_closed(void *owner)
{
    Connection *connection = owner;
    connection->open_handles--;
    free_if_unused(connection);
}

static void on_wake_closed(uv_handle_t *handle)
{
    on_handle_closed(handle->data);
}

static void close_connection(Connection *connection)
{
    Server *server = connection->server;
    connection->dropped = true;
    if (connection->on_close)
        connection->on_close(connection);
    transport_close(&connection->transport);
    uv_close((uv_handle_t *)&connection->wake, on_wake_closed);
    frame_reader_free(&connection->reader);

    *(connection->previous ? &connection->previous->next : &server->connections) = connection->next;
    if (connection->next)
        connection->next->previous = connection->previous;
    server->connection_count--;
    if (connection->is_stdio)
        server_drain(server, "the client on stdio is done");
    server_connection_closed(server);
}

static bool handle_next_frame(Connection *connection)
{
    FrameReader *reader = &connection->reader;
    Span message;
    switch (frame_reader_next(reader, &message)) {
    case FRAME_NONE:
        return false;
    case FRAME_READY:
        calls_start(connection, message);
        break;
    case FRAME_TOO_LARGE:
        calls_refuse(connection,
                     answer_limit_passed("the message is too large", "maxMessageBytes", reader->max_message_bytes));
        break;
    case FRAME_BROKEN:
        calls_refuse(connection, answer_error(RPC_PARSE_ERROR, "bad frame: %s", reader->fault));
        break;
    }
    return true;
}

/* The one place where a connection reads on, pauses or closes. */
static void advance(Connection *connection)
{
    while (!connection->dropped && !is_saturated(connection) && handle_next_frame(connection)) {
    }
    if (!connection->dropped && connection->on_written)
        connection->on_written(connection);
    bool should_end = input_is_over(connection) || connection->server->draining;
    if (connection->dropped || (should_end && is_owed_nothing(connection)))
        close_connection(connection);
    else
        transport_set_reading(&connection->transport, !input_is_over(connection) && !is_saturated(connection));
}

static void on_wake(uv_idle_t *wake)
{
    uv_idle_stop(wake);
    advance(wake->data);
}

void connection_wake(Connection *connection)
{
    if (!uv_is_closing((uv_handle_t *)&connection->wake))
        uv_idle_start(&connection->wake, on_wake);
}

void connection_drop(Connection *connection)
{
    connection->dropped = true;
    connection_wake(connection);
}

static char *on_room_needed(void *owner, size_t *size)
{
    Connection *connection = owner;
    return frame_reader_room(&connection->reader, size);
}

static void on_received(void *owner, size_t count)
{
    Connection *connection = owner;
    frame_reader_received(&connection->reader, count);
    advance(connection);
}

static void on_ended(void *owner)
{
    Connection *connection = owner;
    connection->reader.ended = true;
    advance(connection);
}

static void on_written(void *owner)
{
    connection_wake(owner);
}

static void on_failed(void *owner, int status)
{
    Connection *connection = owner;
    bool client_left = status == UV_EPIPE || status == UV_ECONNRESET;
    if (!connection->dropped && !client_left)
        log_line("dropping a connection: %s", uv_strerror(status));
    connection_drop(connection);
}

static const TransportEvents transport_events = {
    .room = on_room_needed,
    .received = on_received,
    .ended = on_ended,
    .written = on_written,
    .failed = on_failed,
    .closed = on_handle_closed,
};

static Connection *create_connection(Server *server)
{
    Connection *connection = allocate(sizeof *connection);
    *connection = (Connection){
        .server = server,
        .next = server->connections,
        .transport = {.events = &transport_events, .owner = connection},
        .reader.max_message_bytes = server->config->max_message_bytes,
        .open_handles = 2,
    };
    if (connection->next)
        connection->next->previous = connection;
    server->connections = connection;
    server->connection_count++;
    uv_idle_init(&server->loop, &connection->wake);
    connection->wake.data = connection;
    connection_wake(connection);
    return connection;
}

int connection_accept(Server *server, uv_stream_t *listener)
{
    Connection *connection = create_connection(server);
    int status = transport_accept(&connection->transport, listener);
    if (status < 0)
        connection_drop(connection);
    return status;
}

bool connection_open_stdio(Server *server, Problem *problem)
{
    Connection *connection = create_connection(server);
    connection->is_stdio = true;
    int status = transport_open_stdio(&connection->transport, &server->loop);
    if (status < 0)
        connection_drop(connection);
    return status == 0 || refuse(problem, "cannot serve on stdin and stdout: %s", uv_strerror(status));
}

void connection_send(Connection *connection, Buffer *head, Buffer *body)
{
    if (connection->dropped) {
        buffer_free(head);
        buffer_free(body);
        return;
    }
    Buffer header = {0};
    frame_append_header(&header, connection->reader.framing, head->size + body->size);
    buffer_append_text(body, frame_trailer(connection->reader.framing));
    Buffer parts[] = {header, buffer_take(head), buffer_take(body)};
    transport_write(&connection->transport, parts, COUNT_OF(parts));
}

size_t connection_backlog(const Connection *connection)
{
    return connection->transport.backlog;
}

void connection_call_opened(Connection *connection)
{
    connection->open_calls++;
}

void connection_call_closed(Connection *connection)
{
    connection->open_calls--;
    connection_wake(connection);
    free_if_unused(connection);
}
