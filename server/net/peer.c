#include "server/net/peer.h"

#include "base/allocate.h"
#include "server/rpc/request.h"
#include "server/telemetry/log.h"

#include <stdlib.h>

enum {
    LINGER_MS = 2000,
    PREAUTH_DISCARD_BYTES = 1 << 20,
    HANG_UP_POLL_MS = 100,
    SLOW_AT_BACKLOG_BYTES = 64 << 10,
    LARGEST_READ_BYTES = 64 << 10, /* libuv reads up to 32 times before it sees to another peer */
};

static uint64_t now(const Peer *peer)
{
    return uv_now(peer->peers->loop);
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

static void update_account(Peer *peer)
{
    account_update(&peer->account, peer->protocol->arriving_bytes(peer), peer->transport.backlog);
}

static void drop(Peer *peer)
{
    peer->dropped = true;
    peer_wake(peer);
}

void peer_note_refusal(Peer *peer, Refusal refusal, const char *cause)
{
    refusals_note(&peer->peers->counters->refusals, refusal, peer->transport.peer_name, cause, now(peer));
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
    Peers *peers = peer->peers;
    const char *name = peer->transport.peer_name;
    log_event(LOG_DEBUG, "disconnected", LOG_FIELDS(LOG_TEXT("peer", name)), "%s is disconnected", name);
    peer->dropped = true;
    peer_close_connection(peer);
    account_close(&peer->account);
    peer->protocol->close(peer);
    transport_close(&peer->transport);
    uv_close((uv_handle_t *)&peer->wake, on_handle_closed);
    uv_close((uv_handle_t *)&peer->timer, on_handle_closed);

    linked_list_remove(&peer->in_peers);
    peers->counters->connections -= !peer->is_surplus;
    if (peer->holds_drain && --peers->drain_holders == 0)
        peers->events->drained(peers->owner);
    peers->events->closed(peers->owner, peer);
}

/* Closing a socket that has unread input resets it, which can destroy a reply that is still on its way. So the daemon
 * closes its own side first, and discards what comes until the peer has closed too. */
static void finish(Peer *peer)
{
    bool reply_may_be_lost = peer->wrote_at != 0 && now(peer) < peer->wrote_at + LINGER_MS &&
                             (transport_is_network(&peer->transport) || peer->is_surplus);
    peer_close_connection(peer);
    transport_end_writing(&peer->transport);
    if (reply_may_be_lost && !peer->ended)
        peer->lingering = true;
    else
        peer->dropped = true;
}

static bool can_be_idle(const Peer *peer)
{
    bool waits_for_memory = peer->account.in_readers.list && !peer->account.reading && peer->transport.backlog == 0;
    return peer->peers->config->idle_seconds > 0 && !peer->is_stdio && !has_open_calls(peer) && !waits_for_memory &&
           !(peer->connection && peer->connection->subscriber.subscriptions.length > 0);
}

static uint64_t idle_deadline(const Peer *peer)
{
    return peer->active_at + peer->peers->config->idle_seconds * 1000;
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
    bool discards = peer->lingering && (peer->is_admitted || peer->discarded_bytes < PREAUTH_DISCARD_BYTES);
    update_account(peer);
    bool reads = account_may_read(&peer->account, need == PEER_READ && !peer->ended,
                                  peer->connection ? peer->connection->held_bytes : 0);
    transport_set_reading(&peer->transport, reads || discards);

    uint64_t deadline = next_deadline(peer);
    if (deadline == 0)
        uv_timer_stop(&peer->timer);
    else
        uv_timer_start(&peer->timer, on_timer, deadline > now(peer) ? deadline - now(peer) : 0, 0);
}

/* For a peer with open calls. A publisher need not wait, so what it sent after a large message is still to be read. */
static bool has_gone(const Peer *peer)
{
    bool may_read_on = peer->connection->is_parsing || uv_is_active((const uv_handle_t *)&peer->wake);
    return !may_read_on && transport_peer_has_gone(&peer->transport);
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
        return has_gone(peer);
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
        drop(peer);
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

void peer_await_token(Peer *peer)
{
    if (peer->token_deadline == 0)
        peer->token_deadline = now(peer) + peer->peers->config->token_seconds * 1000;
}

void peer_admit(Peer *peer)
{
    peer->is_admitted = true;
    peer->token_deadline = 0;
}

void peer_write(Peer *peer, Buffer *parts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        peer->peers->counters->sent_bytes += parts[i].size;
    peer->wrote_at = now(peer);
    transport_write(&peer->transport, parts, count);
    update_account(peer);
}

static char *on_room_needed(void *owner, size_t *size)
{
    static char discarded[64 * 1024];
    Peer *peer = owner;
    *size = sizeof discarded;
    char *room = peer->lingering ? discarded : peer->protocol->room(peer, size);
    size_t most = peer->is_admitted || peer->lingering ? LARGEST_READ_BYTES : PREAUTH_BYTES;
    *size = *size < most ? *size : most;
    return room;
}

static void on_received(void *owner, size_t count)
{
    Peer *peer = owner;
    peer->peers->counters->received_bytes += count;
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
    if (has_open_calls(peer) && has_gone(peer))
        drop(peer);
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
    const char *fault = peer->transport.tls ? tls_fault(peer->transport.tls) : NULL;
    bool is_news = !peer->dropped && !peer->lingering && status != UV_EPIPE && status != UV_ECONNRESET;
    if (is_news)
        peer_note_refusal(peer, fault ? REFUSAL_TLS : REFUSAL_IO, fault ? fault : uv_strerror(status));
    drop(peer);
}

static const TransportEvents transport_events = {
    .room = on_room_needed,
    .received = on_received,
    .ended = on_ended,
    .written = on_written,
    .failed = on_failed,
    .closed = on_part_closed,
};

static void on_wake_asked(void *owner)
{
    peer_wake(owner);
}

static uint64_t moved_bytes(void *owner)
{
    return transport_moved_bytes(&((Peer *)owner)->transport);
}

static void on_stalled(void *owner)
{
    Peer *peer = owner;
    if (!peer->dropped)
        peer_note_refusal(peer, REFUSAL_STALLED, "it has stalled, and holds memory that others wait for");
    drop(peer);
}

static const AccountEvents account_events = {.wake = on_wake_asked, .moved_bytes = moved_bytes, .stalled = on_stalled};

static bool has_room(void *owner, size_t size)
{
    Peer *peer = owner;
    return !peer->dropped && peer->transport.backlog < SLOW_AT_BACKLOG_BYTES && account_may_send(&peer->account, size);
}

static void send_message(void *owner, Buffer *head, Buffer *body)
{
    Peer *peer = owner;
    if (peer->connection && !peer->dropped)
        peer->protocol->send(peer, head, body);
    buffer_free(head);
    buffer_free(body);
}

void peer_open_connection(Peer *peer, ConnectionKind kind)
{
    peer->connection =
        connection_open(peer->peers->service, kind, (Sender){has_room, send_message, peer}, on_wake_asked);
}

void peer_close_connection(Peer *peer)
{
    Connection *connection = peer->connection;
    if (!connection)
        return;
    peer->connection = NULL; /* first, so that the cancellations are not sent */
    requests_abandon(connection);
    connection_close(connection);
}

static Peer *create_peer(Peers *peers, const WireProtocol *protocol, bool is_local, bool is_surplus)
{
    Peer *peer = allocate(sizeof *peer);
    *peer = (Peer){
        .peers = peers,
        .protocol = protocol,
        .transport = {.events = &transport_events, .owner = peer},
        .open_handles = 3,
        .is_surplus = is_surplus,
    };
    linked_list_append(&peers->list, &peer->in_peers, peer);
    account_open(&peer->account, peers->service->budget, &account_events, peer);
    peers->counters->connections += !is_surplus;
    peers->counters->connections_accepted++;

    uv_idle_init(peers->loop, &peer->wake);
    uv_timer_init(peers->loop, &peer->timer);
    peer->wake.data = peer->timer.data = peer;
    if (is_local && !is_surplus)
        peer_admit(peer);
    else
        peer_await_token(peer);
    protocol->open(peer);
    peer_wake(peer);
    return peer;
}

int peer_accept(Peers *peers, Acceptor acceptor, const Address *address, const WireProtocol *protocol, bool is_surplus)
{
    Peer *peer = create_peer(peers, protocol, !address_is_network(address), is_surplus);
    int status = transport_accept(&peer->transport, acceptor, address_uses_tls(address) ? peers->secrets.tls : NULL);
    const char *name = peer->transport.peer_name;
    if (status < 0)
        drop(peer);
    else
        log_event(LOG_DEBUG, "connected", LOG_FIELDS(LOG_TEXT("peer", name)), "%s is connected", name);
    return status;
}

bool peer_open_stdio(Peers *peers, const WireProtocol *protocol, Problem *problem)
{
    Peer *peer = create_peer(peers, protocol, true, false);
    peer->is_stdio = true;
    int status = transport_open_stdio(&peer->transport, peers->loop);
    if (status < 0)
        drop(peer);
    return status == 0 || refuse(problem, "cannot serve on stdin and stdout: %s", uv_strerror(status));
}

/* HTTP peers that are owed nothing, and those yet to come, are served while the drain lasts but do not prolong it. */
void peers_drain(Peers *peers)
{
    for_each_listed(Peer, peer, &peers->list, in_peers) {
        peer->holds_drain = peer->is_admitted && !(peer->protocol->serves_while_draining && peer_is_owed_nothing(peer));
        peers->drain_holders += peer->holds_drain;
        peer_wake(peer);
    }
    if (peers->drain_holders == 0)
        peers->events->drained(peers->owner);
}

void peers_drop(Peers *peers)
{
    for_each_listed(Peer, peer, &peers->list, in_peers)
        drop(peer);
}
