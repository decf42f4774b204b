/* One client: its messages in, its replies out, and how much it may make the daemon hold. */
#ifndef SERVER_CONNECTION_H
#define SERVER_CONNECTION_H

#include "protocol/framing.h"
#include "server/server.h"
#include "server/transport.h"

struct Connection {
    Server *server;
    Connection *next;
    Connection *previous;
    Transport transport;
    FrameReader reader;
    uv_idle_t wake;
    size_t open_handles; /* the transport and `wake`; the connection outlives them until its last call is over */
    size_t open_calls;
    size_t held_bytes; /* by open calls and unfinished batches */
    bool is_stdio;
    bool dropped; /* nothing more will be read or written */
};

/* Returns a libuv status. */
int connection_accept(Server *server, uv_stream_t *listener);
bool connection_open_stdio(Server *server, Problem *problem);

/* Sends the message that the two make together, and empties them. They are apart so that a module is not copied. */
void connection_send(Connection *connection, Buffer *head, Buffer *body);

/* A call counts against the connection, and keeps it in memory, between these two. */
void connection_call_opened(Connection *connection);
void connection_call_closed(Connection *connection);

/* Has the connection look again, on the loop's next turn, at whether to read or to close. Doing that later keeps
 * the handling of one message from starting inside the handling of another. */
void connection_wake(Connection *connection);

/* Gives the client up, with whatever it is owed. */
void connection_drop(Connection *connection);

#endif
