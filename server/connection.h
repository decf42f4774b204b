/* One client: its messages in, its replies out, and how much it may make the daemon hold. */
#ifndef SERVER_CONNECTION_H
#define SERVER_CONNECTION_H

#include "protocol/framing.h"
#include "server/server.h"
#include "server/transport.h"

typedef enum PeerKind {
    PEER_LOCAL,   /* on a Unix socket or stdio: trusted with everything, `shutdown` included */
    PEER_NETWORK, /* on TCP or TLS; no call starts until it has shown the token */
    PEER_POST,    /* one HTTP POST with the token. It gets one message at most, and cannot subscribe */
} PeerKind;

struct Connection {
    Server *server;
    Connection *next;
    Connection *previous;
    Transport transport; /* this and `reader` are private to connection.c */
    FrameReader reader;
    uv_idle_t wake;
    size_t open_handles; /* the transport and `wake`; the connection outlives them until its last call is over */
    size_t open_calls;
    size_t held_bytes; /* by open calls and unfinished batches */
    PeerKind kind;
    bool is_stdio;
    bool dropped; /* nothing more will be read or written */

    /* These four are for the layers above. */
    struct Session *session;                  /* what they remember about this client; NULL at first */
    void (*on_close)(Connection *connection); /* if set, is called once, when the client is gone and `dropped` is set */
    void (*on_written)(Connection *connection); /* if set, is called after the backlog has shrunk */
    bool subscribed;                            /* it then never counts as idle */
};

/* Returns a libuv status. */
int connection_accept(Server *server, uv_stream_t *listener);
bool connection_open_stdio(Server *server, Problem *problem);

/* Sends the message that the two make together, and empties them. They are apart so that a module is not copied. */
void connection_send(Connection *connection, Buffer *head, Buffer *body);

/* The memory held by messages that the client has not yet read. */
size_t connection_backlog(const Connection *connection);

/* A call counts against the connection, and keeps it in memory, between these two. */
void connection_call_opened(Connection *connection);
void connection_call_closed(Connection *connection);

/* Has the connection look again, on the loop's next turn, at whether to read or to close. Doing that later keeps
 * the handling of one message from starting inside the handling of another. */
void connection_wake(Connection *connection);

/* Gives the client up, with whatever it is owed. */
void connection_drop(Connection *connection);

#endif
