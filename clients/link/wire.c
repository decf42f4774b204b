#include "clients/link/wire.h"

#include "base/allocate.h"
#include "base/io/stream_write.h"
#include "clients/link/dial.h"

#include <stdlib.h>

enum {
    READ_BYTES = 64 * 1024,
};

struct Wire {
    const Endpoint *endpoint;
    WireEvents events;
    uv_timer_t timer; /* reports a failed write from the loop */
    Dial *dial;
    uv_stream_t *socket;
    TlsSession *tls;
    bool is_ready; /* connected, and past any handshake */
    bool is_over;  /* failed or closed */
    int write_status;
    size_t unsent_bytes;
    Buffer early; /* written before it was ready */
    Buffer received;
    Buffer decrypted;
};

static void fail(Wire *wire, Answer error)
{
    if (wire->is_over) {
        answer_free(&error);
        return;
    }
    wire->is_over = true;
    wire->events.failed(wire->events.context, error);
}

static void on_write_refused(uv_timer_t *timer)
{
    Wire *wire = timer->data;
    fail(wire, unreachable_error(wire->endpoint, "cannot write to", uv_strerror(wire->write_status)));
}

static void refuse_write(Wire *wire, int status)
{
    wire->write_status = status;
    uv_timer_start(&wire->timer, on_write_refused, 0, 0);
}

/* When a write fails, replies may still be waiting to be read. It is left to reading to find the connection's end. */
static void on_written(uv_stream_t *socket, size_t cost, int status)
{
    Wire *wire = socket->data;
    if (!wire || status < 0)
        return;
    wire->unsent_bytes -= cost;
    if (!wire->is_over)
        wire->events.sent(wire->events.context);
}

static void write_parts(Wire *wire, Buffer *parts, size_t count)
{
    size_t cost = stream_write_cost(parts, count);
    int status = stream_write(wire->socket, parts, count, on_written);
    if (status < 0)
        refuse_write(wire, status);
    else
        wire->unsent_bytes += cost;
}

static void write_tls_output(Wire *wire)
{
    Buffer output = {0};
    tls_take_output(wire->tls, &output);
    if (output.size > 0 || output.failed)
        write_parts(wire, &output, 1);
    buffer_free(&output);
}

void wire_write(Wire *wire, Buffer *head, Buffer *body)
{
    Buffer parts[] = {buffer_take(head), buffer_take(body)};
    if (parts[0].failed || parts[1].failed) {
        refuse_write(wire, UV_ENOMEM);
    } else if (!wire->is_ready) {
        buffer_append(&wire->early, buffer_span(&parts[0]));
        buffer_append(&wire->early, buffer_span(&parts[1]));
    } else if (!wire->tls) {
        write_parts(wire, parts, COUNT_OF(parts));
    } else if (tls_send(wire->tls, buffer_span(&parts[0])) && tls_send(wire->tls, buffer_span(&parts[1]))) {
        write_tls_output(wire);
    } else {
        refuse_write(wire, UV_EPROTO);
    }
    buffer_free(&parts[0]);
    buffer_free(&parts[1]);
}

static void become_ready(Wire *wire)
{
    wire->is_ready = true;
    wire_write(wire, &wire->early, &(Buffer){0});
}

static bool is_plain_reply(Span bytes)
{
    return span_starts_with(bytes, "HTTP/") || span_starts_with(bytes, "{");
}

static void decrypt(Wire *wire, Span bytes)
{
    Problem problem;
    buffer_clear(&wire->decrypted);
    TlsState state = tls_receive(wire->tls, bytes, &wire->decrypted, &problem);
    write_tls_output(wire);
    if (state == TLS_READY && !wire->is_ready)
        become_ready(wire);
    if (wire->decrypted.size > 0)
        wire->events.received(wire->events.context, buffer_span(&wire->decrypted));
    if (state == TLS_UNTRUSTED)
        fail(wire, answer_error(RPC_DAEMON_UNTRUSTED, "the certificate of the daemon at %s is not trusted: %s",
                                wire->endpoint->text, problem.text));
    else if (state == TLS_BROKEN && !wire->is_ready && is_plain_reply(bytes))
        fail(wire, wrong_scheme_error(wire->endpoint, "TLS"));
    else if (state == TLS_BROKEN)
        fail(wire, unreachable_error(wire->endpoint, "lost the connection to", problem.text));
}

static void on_room_needed(uv_handle_t *socket, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Wire *wire = socket->data;
    *room = uv_buf_init(buffer_reserve(&wire->received, READ_BYTES), READ_BYTES);
}

static void on_read(uv_stream_t *socket, ssize_t count, const uv_buf_t *room)
{
    Wire *wire = socket->data;
    if (count < 0)
        fail(wire, unreachable_error(wire->endpoint, "lost the connection to",
                                     count == UV_EOF ? "it hung up" : uv_strerror((int)count)));
    else if (count > 0 && wire->tls)
        decrypt(wire, (Span){room->base, (size_t)count});
    else if (count > 0)
        wire->events.received(wire->events.context, (Span){room->base, (size_t)count});
}

static void on_dialed(void *context, uv_stream_t *socket, const char *cause)
{
    Wire *wire = context;
    const Endpoint *endpoint = wire->endpoint;
    wire->dial = NULL;
    wire->socket = socket;
    if (!socket) {
        fail(wire, no_listener_error(endpoint, cause));
        return;
    }
    socket->data = wire;
    int status = uv_read_start(socket, on_room_needed, on_read);
    if (status < 0)
        fail(wire, no_listener_error(endpoint, uv_strerror(status)));
    else if (!endpoint->trust)
        become_ready(wire);
    else if ((wire->tls = tls_session_create(endpoint->trust, endpoint->address.host)))
        decrypt(wire, (Span){0});
    else
        fail(wire, answer_out_of_memory());
}

Wire *wire_open(uv_loop_t *loop, const Endpoint *endpoint, WireEvents events)
{
    Wire *wire = malloc(sizeof *wire);
    Dial *dial = wire ? dial_start(loop, endpoint, on_dialed, wire) : NULL;
    if (!dial) {
        free(wire);
        return NULL;
    }
    *wire = (Wire){.endpoint = endpoint, .events = events, .dial = dial};
    uv_timer_init(loop, &wire->timer);
    wire->timer.data = wire;
    return wire;
}

size_t wire_unsent_bytes(const Wire *wire)
{
    return wire->unsent_bytes + wire->early.size;
}

static void on_closed(uv_handle_t *timer)
{
    Wire *wire = timer->data;
    wire->events.closed(wire->events.context);
    buffer_free(&wire->early);
    buffer_free(&wire->received);
    buffer_free(&wire->decrypted);
    free(wire);
}

void wire_close(Wire *wire)
{
    wire->is_over = true;
    if (wire->dial)
        dial_abandon(wire->dial);
    if (wire->socket)
        wire->socket->data = NULL; /* its unfinished writes may outlast the wire */
    socket_close(wire->socket);
    tls_session_destroy(wire->tls); /* now, while the endpoint is sure to exist */
    uv_close((uv_handle_t *)&wire->timer, on_closed);
}
