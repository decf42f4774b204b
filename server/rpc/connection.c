#include "server/rpc/connection.h"

#include "base/allocate.h"

#include <stdlib.h>

Connection *connection_open(const Service *service, ConnectionKind kind, Sender sender,
                            void (*call_closed)(void *owner))
{
    Connection *connection = allocate(sizeof *connection);
    *connection = (Connection){
        .service = service,
        .kind = kind,
        .sender = sender,
        .call_closed = call_closed,
        .subscriber = {.broker = service->broker, .sender = &connection->sender},
    };
    return connection;
}

void connection_close(Connection *connection)
{
    subscriber_clear(&connection->subscriber);
    connection->sender.owner = NULL;
    if (connection->open_calls == 0)
        free(connection);
}

bool connection_is_open(const Connection *connection)
{
    return connection->sender.owner != NULL;
}

void connection_send(Connection *connection, Buffer *head, Buffer *body)
{
    if (connection_is_open(connection))
        connection->sender.send(connection->sender.owner, head, body);
    buffer_free(head);
    buffer_free(body);
}

void connection_hold_bytes(Connection *connection, size_t count)
{
    connection->held_bytes += count;
    budget_charge(connection->service->budget, count);
}

void connection_release_bytes(Connection *connection, size_t count)
{
    connection->held_bytes -= count;
    budget_refund(connection->service->budget, count);
}

void connection_end_call(Connection *connection)
{
    connection->open_calls--;
    if (connection_is_open(connection))
        connection->call_closed(connection->sender.owner);
    else if (connection->open_calls == 0)
        free(connection);
}
