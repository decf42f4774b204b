#include "clients/link/client_socket.h"

#include "base/io/stream_write.h"

#include <stdlib.h>

static bool is_open(const ClientSocket *socket)
{
    return !uv_is_closing((uv_handle_t *)socket->stream);
}

static void lose(ClientSocket *socket, const char *cause)
{
    socket->events->ended(socket->owner, unreachable_error(socket->endpoint, "lost the connection to", cause));
}

/* When a write fails, replies may still be waiting to be read. It is left to reading to find the connection's end. */
static void on_written(uv_stream_t *stream, size_t cost, int status)
{
    ClientSocket *socket = stream->data;
    if (status < 0 || !is_open(socket))
        return;
    socket->unsent_bytes -= cost;
    socket->events->sent(socket->owner);
}

static bool write_to_stream(ClientSocket *socket, Buffer *parts, size_t count)
{
    size_t cost = stream_write_cost(parts, count);
    int status = stream_write(socket->stream, parts, count, on_written);
    socket->unsent_bytes += status < 0 ? 0 : cost;
    return status == 0;
}

static bool write_encrypted(ClientSocket *socket, Buffer encrypted)
{
    if (encrypted.size > 0 || encrypted.failed)
        return write_to_stream(socket, &encrypted, 1);
    buffer_free(&encrypted);
    return true;
}

bool client_socket_write(ClientSocket *socket, Buffer *parts, size_t count)
{
    if (socket->is_ready && socket->tls)
        return write_encrypted(socket, tls_write(socket->tls, parts, count));
    if (socket->is_ready)
        return write_to_stream(socket, parts, count);
    for (size_t i = 0; i < count; i++) {
        socket->early.failed |= parts[i].failed;
        buffer_append(&socket->early, buffer_span(&parts[i]));
        buffer_free(&parts[i]);
    }
    return !socket->early.failed;
}

static bool become_ready(ClientSocket *socket)
{
    socket->is_ready = true;
    return client_socket_write(socket, &socket->early, 1);
}

/* Says whether there may be more. */
static bool decrypt_some(ClientSocket *socket)
{
    size_t size = 0;
    size_t count = 0;
    char *room = socket->events->room(socket->owner, &size);
    TlsStatus status = room ? tls_read(socket->tls, room, size, &count) : TLS_NEEDS_INPUT;
    if (!room || !write_encrypted(socket, tls_take_output(socket->tls)) ||
        (!socket->is_ready && tls_is_established(socket->tls) && !become_ready(socket)))
        lose(socket, uv_strerror(UV_ENOMEM));
    else if (status == TLS_DATA)
        socket->events->received(socket->owner, count);
    else if (status == TLS_UNTRUSTED)
        socket->events->ended(socket->owner, answer_error(RPC_DAEMON_UNTRUSTED,
                                                          "the certificate of the daemon at %s is not trusted: %s",
                                                          socket->endpoint->text, tls_fault(socket->tls)));
    else if (status != TLS_NEEDS_INPUT)
        lose(socket, status == TLS_ENDED ? "it hung up" : tls_fault(socket->tls));
    return status == TLS_DATA && is_open(socket);
}

static void decrypt(ClientSocket *socket, Span bytes)
{
    if (tls_awaits_first_bytes(socket->tls) && (span_starts_with(bytes, "HTTP/") || span_starts_with(bytes, "{"))) {
        socket->events->ended(socket->owner, wrong_scheme_error(socket->endpoint, "TLS"));
        return;
    }
    tls_feed(socket->tls, bytes);
    while (decrypt_some(socket))
        continue;
}

/* Encrypted bytes borrow the owner's room, and have left it before it takes what they decrypt to. */
static void on_room_needed(uv_handle_t *stream, size_t suggested, uv_buf_t *room)
{
    ClientSocket *socket = stream->data;
    size_t size = 0;
    char *base = socket->events->room(socket->owner, &size);
    *room = io_piece(base, socket->tls && suggested < size ? suggested : size);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *room)
{
    ClientSocket *socket = stream->data;
    if (count < 0)
        lose(socket, count == UV_EOF ? "it hung up" : uv_strerror((int)count));
    else if (count > 0 && socket->tls)
        decrypt(socket, (Span){room->base, (size_t)count});
    else if (count > 0)
        socket->events->received(socket->owner, (size_t)count);
}

static void on_dialed(void *context, uv_stream_t *stream, const char *cause)
{
    ClientSocket *socket = context;
    const Endpoint *endpoint = socket->endpoint;
    socket->dial = NULL;
    socket->stream = stream;
    if (!stream) {
        socket->events->ended(socket->owner, no_listener_error(endpoint, cause));
        return;
    }
    stream->data = socket;
    socket->tls = endpoint->tls ? tls_connect(endpoint->tls, endpoint->address.host) : NULL;
    int status = uv_read_start(stream, on_room_needed, on_read);
    if (status < 0)
        lose(socket, uv_strerror(status));
    else if (socket->tls)
        decrypt_some(socket); /* which says hello */
    else if (endpoint->tls || !become_ready(socket))
        lose(socket, uv_strerror(UV_ENOMEM));
}

bool client_socket_open(ClientSocket *socket, uv_loop_t *loop, const Endpoint *endpoint,
                        const ClientSocketEvents *events, void *owner)
{
    *socket = (ClientSocket){endpoint, events, owner, .dial = dial_start(loop, endpoint, on_dialed, socket)};
    return socket->dial != NULL;
}

size_t client_socket_unsent_bytes(const ClientSocket *socket)
{
    return socket->unsent_bytes + socket->early.size;
}

static void release(ClientSocket *socket)
{
    free(socket->stream);
    tls_free(socket->tls);
    buffer_free(&socket->early);
    socket->events->closed(socket->owner);
}

static void on_closed(uv_handle_t *stream)
{
    release(stream->data);
}

void client_socket_close(ClientSocket *socket)
{
    if (socket->dial)
        dial_abandon(socket->dial);
    if (socket->stream)
        uv_close((uv_handle_t *)socket->stream, on_closed);
    else
        release(socket);
}
