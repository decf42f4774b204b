#include "server/net/transport.h"

#include "base/allocate.h"
#include "base/io/stream_write.h"
#include "base/os/service.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    KEEPALIVE_SECONDS = 60,
    MOST_ENCRYPTED_AT_ONCE = 256 << 10,
};

typedef struct PlainPart {
    ListNode node;
    Buffer bytes;
    size_t encrypted_count;
} PlainPart;

static int write_to_stream(Transport *transport, Buffer *parts, size_t count);

static void name_network_peer(Transport *transport)
{
    struct sockaddr_storage peer;
    int size = sizeof peer;
    char host[INET6_ADDRSTRLEN];
    char *name = transport->peer_name;
    if (uv_tcp_getpeername(&transport->socket.tcp, (struct sockaddr *)&peer, &size) < 0 ||
        uv_ip_name((struct sockaddr *)&peer, host, sizeof host) < 0)
        (void)snprintf(name, sizeof transport->peer_name, "a network client");
    else if (peer.ss_family == AF_INET)
        (void)snprintf(name, sizeof transport->peer_name, "%s:%u", host,
                       ntohs(((struct sockaddr_in *)&peer)->sin_port));
    else
        (void)snprintf(name, sizeof transport->peer_name, "[%s]:%u", host,
                       ntohs(((struct sockaddr_in6 *)&peer)->sin6_port));
}

int transport_accept(Transport *transport, Acceptor acceptor, TlsContext *identity)
{
    if (!acceptor.local)
        uv_tcp_init(acceptor.loop, &transport->socket.tcp);
    else
        uv_pipe_init(acceptor.loop, &transport->socket.pipe, 0);
    transport->socket.handle.data = transport;
    (void)snprintf(transport->peer_name, sizeof transport->peer_name, "a local client");
    int status = acceptor.local ? local_listener_accept(acceptor.local, &transport->socket.pipe)
                                : uv_accept((uv_stream_t *)acceptor.tcp, &transport->socket.stream);
    if (status < 0 || !transport_is_network(transport))
        return status;

    name_network_peer(transport);
    uv_tcp_nodelay(&transport->socket.tcp, 1);
    /* A subscriber never counts as idle, so nothing else would find that its machine has gone. */
    uv_tcp_keepalive(&transport->socket.tcp, 1, KEEPALIVE_SECONDS);
    transport->tls = identity ? tls_accept(identity) : NULL;
    return identity && !transport->tls ? UV_ENOMEM : 0;
}

bool transport_is_network(const Transport *transport)
{
    return transport->socket.handle.type == UV_TCP;
}

bool transport_peer_has_gone(const Transport *transport)
{
    return transport->stdio ? os_stdout_has_hung_up() : os_has_hung_up(&transport->socket.stream);
}

size_t transport_unwritten_bytes(const Transport *transport)
{
    if (transport->stdio)
        return standard_streams_unwritten_bytes(transport->stdio);
    return transport->backlog > 0 ? uv_stream_get_write_queue_size(&transport->socket.stream) : 0;
}

uint64_t transport_moved_bytes(const Transport *transport)
{
    return transport->handled_bytes - transport_unwritten_bytes(transport);
}

static void report_read(void *context, ssize_t count)
{
    Transport *transport = context;
    if (count < 0)
        transport_set_reading(transport, false);
    else
        transport->handled_bytes += (size_t)count;
    if (count > 0)
        transport->events->received(transport->owner, (size_t)count);
    else if (count == UV_EOF)
        transport->events->ended(transport->owner);
    else if (count < 0)
        transport->events->failed(transport->owner, (int)count);
}

static int write_encrypted(Transport *transport, Buffer encrypted)
{
    if (encrypted.size > 0 || encrypted.failed)
        return write_to_stream(transport, &encrypted, 1);
    buffer_free(&encrypted);
    return 0;
}

/* Returns what report_read takes, where 0 means that more input is needed. */
static ssize_t decrypt_some(Transport *transport)
{
    size_t size = 0;
    size_t count = 0;
    char *room = transport->events->room(transport->owner, &size);
    if (!room)
        return UV_ENOBUFS;
    TlsStatus status = tls_read(transport->tls, room, size, &count);
    int write_status = write_encrypted(transport, tls_take_output(transport->tls));
    if (status == TLS_FAILED)
        return UV_EPROTO;
    if (write_status < 0)
        return write_status;
    return status == TLS_ENDED ? UV_EOF : (ssize_t)count;
}

static void decrypt(Transport *transport, Span encrypted)
{
    tls_feed(transport->tls, encrypted);
    ssize_t count = 0;
    do {
        count = decrypt_some(transport);
        report_read(transport, count);
    } while (count > 0 && !uv_is_closing(&transport->socket.handle));
}

static void on_room_needed(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Transport *transport = handle->data;
    static char encrypted[32 * 1024]; /* is handed to OpenSSL before the next read */
    size_t size = sizeof encrypted;
    char *base = transport->tls ? encrypted : transport->events->room(transport->owner, &size);
    *room = io_piece(base, size);
}

static void on_stream_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    Transport *transport = stream->data;
    if (transport->tls && count > 0)
        decrypt(transport, (Span){room->base, (size_t)count});
    else
        report_read(transport, count);
}

void transport_set_reading(Transport *transport, bool reading)
{
    if (transport->reading == reading)
        return;
    transport->reading = reading;
    uv_stream_t *socket = &transport->socket.stream;
    int status = 0;
    if (transport->stdio)
        standard_streams_set_reading(transport->stdio, reading);
    else
        status = reading ? uv_read_start(socket, on_room_needed, on_stream_read) : uv_read_stop(socket);
    if (status < 0)
        transport->events->failed(transport->owner, status);
}

static void free_plain_part(Transport *transport, PlainPart *part)
{
    transport->backlog -= sizeof *part + part->bytes.capacity;
    linked_list_remove(&part->node);
    buffer_free(&part->bytes);
    free(part);
}

/* Each piece that has been written brings on the next. */
static int encrypt_next_piece(Transport *transport)
{
    Buffer piece = {0};
    for_each_listed(PlainPart, part, &transport->unencrypted, node) {
        Span rest = span_after(buffer_span(&part->bytes), part->encrypted_count);
        size_t room = MOST_ENCRYPTED_AT_ONCE - piece.size;
        buffer_append(&piece, (Span){rest.data, rest.size < room ? rest.size : room});
        piece.failed |= part->bytes.failed;
        if (rest.size > room) {
            part->encrypted_count += room;
            break;
        }
        free_plain_part(transport, part);
    }
    return write_encrypted(transport, tls_write(transport->tls, &piece, 1));
}

static int encrypt_and_write(Transport *transport, Buffer *parts, size_t count)
{
    bool is_under_way = transport->unencrypted.length > 0;
    if (!is_under_way && stream_write_cost(parts, count) <= MOST_ENCRYPTED_AT_ONCE)
        return write_encrypted(transport, tls_write(transport->tls, parts, count));
    for (size_t i = 0; i < count; i++) {
        PlainPart *part = allocate(sizeof *part);
        part->bytes = buffer_take(&parts[i]);
        linked_list_append(&transport->unencrypted, &part->node, part);
        transport->backlog += sizeof *part + part->bytes.capacity;
    }
    return is_under_way ? 0 : encrypt_next_piece(transport);
}

/* What a local client sent before it left is still there to be read, and the end of that closes the transport. */
static void report_write_failure(Transport *transport, int status)
{
    if (status != UV_EPIPE || transport->stdio || transport_is_network(transport)) {
        transport->events->failed(transport->owner, status);
        return;
    }
    os_stop_receiving(&transport->socket.stream);
    transport->events->written(transport->owner);
}

static void report_written(void *context, size_t cost, int status)
{
    Transport *transport = context;
    transport->backlog -= cost;
    if (status == 0 && transport->unencrypted.length > 0 && !uv_is_closing(&transport->socket.handle))
        status = encrypt_next_piece(transport);
    if (status < 0)
        report_write_failure(transport, status);
    else
        transport->events->written(transport->owner);
}

static void on_written(uv_stream_t *stream, size_t cost, int status)
{
    report_written(stream->data, cost, status);
}

static int write_to_stream(Transport *transport, Buffer *parts, size_t count)
{
    size_t cost = stream_write_cost(parts, count);
    for (size_t i = 0; i < count; i++)
        transport->handled_bytes += parts[i].size;
    int status = transport->stdio ? standard_streams_write(transport->stdio, parts, count)
                                  : stream_write(&transport->socket.stream, parts, count, on_written);
    if (status == 0)
        transport->backlog += cost;
    return status;
}

void transport_write(Transport *transport, Buffer *parts, size_t count)
{
    int status = transport->tls ? encrypt_and_write(transport, parts, count) : write_to_stream(transport, parts, count);
    if (status < 0)
        report_write_failure(transport, status);
}

/* A failure is of no interest here: the transport is about to be closed. */
void transport_end_writing(Transport *transport)
{
    if (transport->tls)
        write_encrypted(transport, tls_end_writing(transport->tls));
    if (!transport->stdio)
        uv_shutdown(&transport->shutdown, &transport->socket.stream, NULL);
}

static void report_closed(void *context)
{
    Transport *transport = context;
    for_each_listed(PlainPart, part, &transport->unencrypted, node)
        free_plain_part(transport, part);
    tls_free(transport->tls);
    transport->events->closed(transport->owner);
}

static void on_socket_closed(uv_handle_t *socket)
{
    report_closed(socket->data);
}

void transport_close(Transport *transport)
{
    if (transport->stdio)
        standard_streams_close(transport->stdio);
    else
        uv_close(&transport->socket.handle, on_socket_closed);
}

static char *give_room(void *context, size_t *size)
{
    const Transport *transport = context;
    return transport->events->room(transport->owner, size);
}

int transport_open_stdio(Transport *transport, uv_loop_t *loop)
{
    (void)snprintf(transport->peer_name, sizeof transport->peer_name, "the client on stdio");
    StandardStreamEvents events = {transport, give_room, report_read, report_written, report_closed};
    transport->stdio = standard_streams_open(loop, events);
    return standard_streams_start(transport->stdio);
}
