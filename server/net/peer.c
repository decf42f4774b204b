#include "server/net/peer.h"

#include "base/allocate.h"
#include "server/net/connection.h"
#include "server/net/http.h"
#include "server/net/stream.h"
#include "server/telemetry/log.h"

#include <stdlib.h>

enum {
    LINGER_MS = 2000,
    STRANGER_DISCARD_BYTES = 1 << 20,
    HANG_UP_POLL_MS = 100,
};

static uint64_t now(const Peer *peer)
{
    return uv_now(&peer->server->loop);
}

static bool has_open_calls(const Peer *peer)
{
    return peer->connection && peer->connection->open_calls > 0;
}

bool peer_is_owed_nothing(const Peer *peer)
{
    return !has_open_calls(peer) && peer->transport.backlog == 0;
}

static void note_activity(Peer *peer)
{
    peer->active_at = now(peer);
    peer->unwritten_when_active = transport_unwritten_bytes(&peer->transport);
}

void peer_note_refusal(Peer *peer, Refusal refusal, const char *cause)
{
    traffic_note_refusal(&peer->server->traffic, refusal, peer->transport.peer_name, cause, now(peer));
}

static void on_part_closed(void *owner)
{
    Peer *peer = owner;
    if (--peer->open_handles == 0)
        free(peer);
}

static void on_handle_closed(uv_handle_t *handle)
{
    on_part_closed(handle->data);
}

void peer_close(Peer *peer)
{
    Server *server = peer->server;
    const char *name = peer->transport.peer_name;
    log_event(LOG_DEBUG, "disconnected", LOG_FIELDS(LOG_TEXT("peer", name)), "%s is disconnected", name);
    peer->dropped = true;
    connection_close(peer);
    budget_close_account(peer);
    peer->protocol->close(peer);
    transport_close(&peer->transport);
    uv_close((uv_handle_t *)&peer->wake, on_handle_closed);
    uv_close((uv_handle_t *)&peer->timer, on_handle_closed);

    *(peer->previous ? &peer->previous->next : &server->peers) = peer->next;
    if (peer->next)
        peer->next->previous = peer->previous;
    if (peer->is_surplus)
        server->surplus_count--;
    else
        server->connection_count--;
    server_peer_closed(server, peer);
}

/* Closing a socket that has unread input resets it, which can destroy a reply that is still on its way. So the daemon
 * closes its own side first, and discards what comes until the peer has closed too. */
static void finish(Peer *peer)
{
    bool reply_may_be_lost = peer->wrote_at != 0 && now(peer) < peer->wrote_at + LINGER_MS &&
                             (transport_is_network(&peer->transport) || peer->is_surplus);
    connection_close(peer);
    transport_end_writing(&peer->transport);
    if (reply_may_be_lost && !peer->ended)
        peer->lingering = true;
    else
        peer->dropped = true;
}

static bool can_be_idle(const Peer *peer)
{
    bool waits_for_memory = peer->account.in_readers.list && !peer->transport.reading && peer->transport.backlog == 0;
    return peer->server->config->idle_seconds > 0 && !peer->is_stdio && !has_open_calls(peer) && !waits_for_memory &&
           !(peer->connection && peer->connection->subscribed);
}

static uint64_t idle_deadline(const Peer *peer)
{
    return peer->active_at + peer->server->config->idle_seconds * 1000;
}

/* 0 if there is none. */
static uint64_t next_deadline(const Peer *peer)
{
    if (peer->lingering)
        return peer->wrote_at + LINGER_MS;
    if (peer->token_deadline != 0)
        return peer->token_deadline;
    /* libuv tells nothing about a socket that is not being read. */
    if (has_open_calls(peer) && !peer->transport.reading)
        return now(peer) + HANG_UP_POLL_MS;
    return can_be_idle(peer) ? idle_deadline(peer) : 0;
}

static void on_timer(uv_timer_t *timer);

/* The one place where a peer reads on, pauses or is done with. */
static void advance(Peer *peer)
{
    PeerNeed need = peer->dropped || peer->lingering ? PEER_PAUSE : peer->protocol->advance(peer);
    if (need == PEER_DONE && !peer->dropped)
        finish(peer);
    if (peer->dropped || (peer->lingering && peer->ended)) {
        peer_close(peer);
        return;
    }
    bool discards = peer->lingering && (peer->is_admitted || peer->discarded_bytes < STRANGER_DISCARD_BYTES);
    bool reads = budget_lets_read(peer, need == PEER_READ && !peer->ended);
    transport_set_reading(&peer->transport, reads || discards);

    uint64_t deadline = next_deadline(peer);
    if (deadline == 0)
        uv_timer_stop(&peer->timer);
    else
        uv_timer_start(&peer->timer, on_timer, deadline > now(peer) ? deadline - now(peer) : 0, 0);
}

static bool has_outstayed(Peer *peer)
{
    if (peer->lingering)
        return true;
    if (peer->token_deadline != 0) {
        if (!peer->is_surplus)
            peer_note_refusal(peer, REFUSAL_TOKEN_TIME, "it showed no token in time");
        return true;
    }
    if (has_open_calls(peer))
        return transport_peer_has_gone(&peer->transport);
    /* A client that is slowly reading one large reply is not idle. */
    if (transport_unwritten_bytes(&peer->transport) != peer->unwritten_when_active)
        note_activity(peer);
    if (!can_be_idle(peer) || now(peer) < idle_deadline(peer))
        return false;
    peer_note_refusal(peer, REFUSAL_IDLE, peer->transport.backlog > 0 ? "it does not read its replies" : "it is idle");
    return true;
}

static void on_timer(uv_timer_t *timer)
{
    Peer *peer = timer->data;
    if (!peer->dropped && has_outstayed(peer))
        peer_drop(peer);
    advance(peer);
}

static void on_wake(uv_idle_t *wake)
{
    uv_idle_stop(wake);
    note_activity(wake->data);
    advance(wake->data);
}

void peer_wake(Peer *peer)
{
    if (!uv_is_closing((uv_handle_t *)&peer->wake))
        uv_idle_start(&peer->wake, on_wake);
}

void peer_drop(Peer *peer)
{
    peer->dropped = true;
    if (peer->connection)
        peer->connection->dropped = true;
    peer_wake(peer);
}

void peer_await_token(Peer *peer)
{
    if (peer->token_deadline == 0)
        peer->token_deadline = now(peer) + peer->server->config->token_seconds * 1000;
}

void peer_admit(Peer *peer)
{
    peer->is_admitted = true;
    peer->token_deadline = 0;
}

void peer_write(Peer *peer, Buffer *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        peer->server->traffic.sent_bytes += parts[i].size;
    peer->wrote_at = now(peer);
    transport_write(&peer->transport, parts, count);
    budget_recount(peer);
}

static char *on_room_needed(void *owner, size_t *size)
{
    static char discarded[64 * 1024];
    Peer *peer = owner;
    *size = sizeof discarded;
    char *room = peer->lingering ? discarded : peer->protocol->room(peer, size);
    if (!peer->is_admitted && !peer->lingering && *size > STRANGER_BYTES)
        *size = STRANGER_BYTES;
    return room;
}

static void on_received(void *owner, size_t count)
{
    Peer *peer = owner;
    peer->server->traffic.received_bytes += count;
    note_activity(peer);
    if (peer->lingering)
        peer->discarded_bytes += count;
    else
        peer->protocol->received(peer, count);
    advance(peer);
}

static void on_ended(void *owner)
{
    Peer *peer = owner;
    peer->ended = true;
    if (has_open_calls(peer) && transport_peer_has_gone(&peer->transport))
        peer_drop(peer);
    else if (has_open_calls(peer) && transport_is_network(&peer->transport))
        peer->protocol->probe(peer);
    advance(peer);
}

static void on_written(void *owner)
{
    Peer *peer = owner;
    if (!peer->lingering)
        peer->wrote_at = now(peer);
    peer_wake(peer);
}

static void on_failed(void *owner, int status)
{
    Peer *peer = owner;
    const char *tls_fault = transport_tls_fault(&peer->transport);
    bool is_news = !peer->dropped && !peer->lingering && status != UV_EPIPE && status != UV_ECONNRESET;
    if (is_news)
        peer_note_refusal(peer, tls_fault ? REFUSAL_TLS : REFUSAL_IO, tls_fault ? tls_fault : uv_strerror(status));
    peer_drop(peer);
}

static const TransportEvents transport_events = {
    .room = on_room_needed,
    .received = on_received,
    .ended = on_ended,
    .written = on_written,
    .failed = on_failed,
    .closed = on_part_closed,
};

static Peer *create_peer(Server *server, const WireProtocol *protocol, bool is_local, bool is_surplus)
{
    Peer *peer = allocate(sizeof *peer);
    *peer = (Peer){
        .server = server,
        .next = server->peers,
        .protocol = protocol,
        .transport = {.events = &transport_events, .owner = peer},
        .open_handles = 3,
        .is_surplus = is_surplus,
    };
    if (peer->next)
        peer->next->previous = peer;
    server->peers = peer;
    if (is_surplus)
        server->surplus_count++;
    else
        server->connection_count++;
    server->traffic.connections++;

    uv_idle_init(&server->loop, &peer->wake);
    uv_timer_init(&server->loop, &peer->timer);
    peer->wake.data = peer->timer.data = peer;
    if (is_local && !is_surplus)
        peer_admit(peer);
    else
        peer_await_token(peer);
    protocol->open(peer);
    peer_wake(peer);
    return peer;
}

int peer_accept(Server *server, uv_stream_t *listener, const Address *address, bool is_surplus)
{
    const WireProtocol *protocol = address_uses_http(address) ? &http_protocol : &stream_protocol;
    Peer *peer = create_peer(server, protocol, !address_is_network(address), is_surplus);
    int status = transport_accept(&peer->transport, listener, address_uses_tls(address) ? server->secrets.tls : NULL);
    const char *name = peer->transport.peer_name;
    if (status < 0)
        peer_drop(peer);
    else
        log_event(LOG_DEBUG, "connected", LOG_FIELDS(LOG_TEXT("peer", name)), "%s is connected", name);
    return status;
}

bool peer_open_stdio(Server *server, Problem *problem)
{
    Peer *peer = create_peer(server, &stream_protocol, true, false);
    peer->is_stdio = true;
    int status = transport_open_stdio(&peer->transport, &server->loop);
    if (status < 0)
        peer_drop(peer);
    return status == 0 || refuse(problem, "cannot serve on stdin and stdout: %s", uv_strerror(status));
}
