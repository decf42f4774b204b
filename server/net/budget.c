#include "server/net/budget.h"

#include "server/net/connection.h"
#include "server/net/peer.h"

enum {
    /* A peer may always hold this much, so `status`, a cancellation and a small shader get through. */
    ALLOWANCE_BYTES = 64 << 10,
};

static size_t owed_to(const Peer *peer)
{
    return peer->account.backlog_bytes + (peer->connection ? peer->connection->held_bytes : 0);
}

/* Peers that are owed something stop at half, so that a farm leaves room for an editor. If half-read messages fill the
 * budget, none would ever be finished, so the peer that has waited longest may finish its own. */
static bool has_room_to_read(const Budget *budget, const Peer *peer)
{
    size_t total = budget->arriving_bytes + budget->owed_bytes;
    if (peer->account.in_readers.list == &budget->owed_readers)
        return total < budget->capacity / 2;
    return total < budget->capacity ||
           (peer == linked_list_first(&budget->unowed_readers) && budget->owed_bytes < budget->capacity / 2);
}

static bool has_room_to_send(const Budget *budget)
{
    return budget->owed_bytes < budget->capacity;
}

/* The one that is finishing its message is in line too, and may be slow to leave. */
static Peer *first_paused(const LinkedList *readers)
{
    for_each_listed(Peer, peer, readers, account.in_readers) {
        if (!peer->transport.reading)
            return peer;
    }
    return NULL;
}

static void wake_first_reader(const Budget *budget, const LinkedList *readers)
{
    Peer *peer = first_paused(readers);
    if (peer && has_room_to_read(budget, peer))
        peer_wake(peer);
}

/* A peer that leaves a line comes here again, and so wakes the next. */
static void wake_waiters(const Budget *budget)
{
    wake_first_reader(budget, &budget->unowed_readers);
    wake_first_reader(budget, &budget->owed_readers);
    if (!has_room_to_send(budget))
        return;
    for_each_listed(Peer, peer, &budget->senders, account.in_senders) {
        linked_list_remove(&peer->account.in_senders);
        peer_wake(peer);
    }
}

/* Whether it holds memory that only it can give back, by reading its replies or by finishing its message. */
static bool is_holding_up(const Peer *peer)
{
    return peer->account.backlog_bytes >= ALLOWANCE_BYTES ||
           (peer->transport.reading && peer->account.arriving_bytes >= ALLOWANCE_BYTES);
}

static size_t places_in_line(const Budget *budget)
{
    return budget->unowed_readers.length + budget->owed_readers.length + budget->senders.length;
}

/* A peer is dropped only for the sake of another, so a lone engine can sit in a debugger for ever. */
static bool another_waits(const Budget *budget, const Peer *peer)
{
    const Peer *first = linked_list_first(&budget->unowed_readers);
    size_t reading = first && first != peer && first->transport.reading;
    size_t own = (peer->account.in_readers.list != NULL) + (size_t)(peer->account.in_senders.list != NULL);
    return places_in_line(budget) > own + reading;
}

static void drop_stalled_peers(uv_timer_t *timer)
{
    Server *server = timer->data;
    for (Peer *peer = server->peers; peer; peer = peer->next) {
        Account *account = &peer->account;
        uint64_t moved = transport_moved_bytes(&peer->transport);
        bool holds_up = !peer->dropped && is_holding_up(peer) && another_waits(&server->budget, peer);
        if (holds_up && account->was_holding_up && moved - account->moved_bytes < ALLOWANCE_BYTES) {
            peer_note_refusal(peer, REFUSAL_STALLED, "it has stalled, and holds memory that others wait for");
            peer_drop(peer);
        }
        account->was_holding_up = holds_up;
        account->moved_bytes = moved;
    }
    if (places_in_line(&server->budget) == 0)
        uv_timer_stop(timer);
}

static void watch_for_stalls(Server *server)
{
    uv_timer_t *timer = &server->budget.stall_check;
    uint64_t interval = server->config->stall_seconds * 1000;
    if (!uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, drop_stalled_peers, interval, interval);
}

void budget_init(Server *server)
{
    Budget *budget = &server->budget;
    *budget = (Budget){.capacity = server->config->max_buffered_bytes};
    uv_timer_init(&server->loop, &budget->stall_check);
    budget->stall_check.data = server;
    uv_unref((uv_handle_t *)&budget->stall_check);
}

void budget_close(Budget *budget)
{
    uv_close((uv_handle_t *)&budget->stall_check, NULL);
}

void budget_charge(Budget *budget, size_t count)
{
    budget->owed_bytes += count;
}

void budget_refund(Budget *budget, size_t count)
{
    budget->owed_bytes -= count;
    wake_waiters(budget);
}

static void set_account(Peer *peer, size_t arriving_bytes, size_t backlog_bytes)
{
    Budget *budget = &peer->server->budget;
    Account *account = &peer->account;
    budget->arriving_bytes += arriving_bytes - account->arriving_bytes;
    budget->owed_bytes += backlog_bytes - account->backlog_bytes;
    account->arriving_bytes = arriving_bytes;
    account->backlog_bytes = backlog_bytes;
    wake_waiters(budget);
}

void budget_recount(Peer *peer)
{
    set_account(peer, peer->protocol->arriving_bytes(peer), peer->transport.backlog);
}

void budget_close_account(Peer *peer)
{
    linked_list_remove(&peer->account.in_readers);
    linked_list_remove(&peer->account.in_senders);
    set_account(peer, 0, 0);
}

/* A peer keeps its place until its message is whole, whatever it is sent meanwhile. */
static void stand_in_line(Budget *budget, Peer *peer)
{
    ListNode *place = &peer->account.in_readers;
    bool is_mid_message = place->list == &budget->unowed_readers && peer->account.arriving_bytes >= ALLOWANCE_BYTES;
    LinkedList *line = is_mid_message || owed_to(peer) == 0 ? &budget->unowed_readers : &budget->owed_readers;
    if (place->list != line)
        linked_list_append(line, place, peer);
}

bool budget_lets_read(Peer *peer, bool wants_to)
{
    Budget *budget = &peer->server->budget;
    budget_recount(peer);
    bool needs_room = wants_to && peer->account.arriving_bytes + owed_to(peer) >= ALLOWANCE_BYTES;
    if (needs_room)
        stand_in_line(budget, peer);
    bool waits = needs_room && !has_room_to_read(budget, peer);
    bool reads_past_capacity = needs_room && budget->arriving_bytes + budget->owed_bytes >= budget->capacity;
    if (waits)
        watch_for_stalls(peer->server);
    else if (!reads_past_capacity)
        linked_list_remove(&peer->account.in_readers);
    wake_waiters(budget);
    return wants_to && !waits;
}

bool budget_lets_send(Peer *peer, size_t size)
{
    Budget *budget = &peer->server->budget;
    if (size < ALLOWANCE_BYTES || has_room_to_send(budget))
        return true;
    linked_list_append(&budget->senders, &peer->account.in_senders, peer);
    watch_for_stalls(peer->server);
    return false;
}

/* Most replies just take their request's place. Inlining can make one far larger, and many requests can share it. */
bool budget_lets_reply(const Budget *budget, size_t size, size_t charged)
{
    return size < 2 * charged + ALLOWANCE_BYTES || budget->owed_bytes - charged < budget->capacity;
}
