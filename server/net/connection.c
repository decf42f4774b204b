#include "server/net/connection.h"

#include "base/allocate.h"
#include "server/net/peer.h"

#include <stdlib.h>

enum {
    SLOW_AT_BACKLOG_BYTES = 64 << 10,
};

static void free_if_unused(Connection *connection)
{
    if (!connection->peer && connection->open_calls == 0)
        free(connection);
}

void connection_open(Peer *peer, ConnectionKind kind)
{
    peer->connection = allocate(sizeof *peer->connection);
    *peer->connection = (Connection){.server = peer->server, .peer = peer, .kind = kind};
}

void connection_close(Peer *peer)
{
    Connection *connection = peer->connection;
    if (!connection)
        return;
    connection->dropped = true;
    if (connection->on_close)
        connection->on_close(connection);
    /* Only now, since the hook may answer the last call, which would free the connection under it. */
    connection->peer = NULL;
    peer->connection = NULL;
    free_if_unused(connection);
}

void connection_send(Connection *connection, Buffer *head, Buffer *body)
{
    if (!connection->dropped)
        connection->peer->protocol->send(connection->peer, head, body);
    buffer_free(head);
    buffer_free(body);
}

bool connection_has_room(Connection *connection, size_t size)
{
    Peer *peer = connection->peer;
    return !connection->dropped && peer->transport.backlog < SLOW_AT_BACKLOG_BYTES && budget_lets_send(peer, size);
}

void connection_hold_bytes(Connection *connection, size_t count)
{
    connection->held_bytes += count;
    budget_charge(&connection->server->budget, count);
}

void connection_release_bytes(Connection *connection, size_t count)
{
    connection->held_bytes -= count;
    budget_refund(&connection->server->budget, count);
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

void connection_wake(Connection *connection)
{
    if (connection->peer)
        peer_wake(connection->peer);
}

void connection_drop(Connection *connection)
{
    if (connection->peer)
        peer_drop(connection->peer);
}
