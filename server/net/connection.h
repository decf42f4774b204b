/* One client, as calls see it: where its replies go, and how much it makes the daemon hold. A stream has one for as
 * long as it lasts. HTTP has one for each POST, because a proxy sends many clients' requests down one socket. */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "server/server.h"

typedef enum ConnectionKind {
    CONNECTION_LOCAL,   /* on a Unix socket or stdio: trusted with everything, `shutdown` included */
    CONNECTION_NETWORK, /* on TCP or TLS, and has shown the token */
    CONNECTION_POST,    /* one HTTP POST with the token. It gets one message at most, and cannot subscribe */
} ConnectionKind;

struct Connection {
    Server *server;
    Peer *peer; /* NULL once it is closed; it stays in memory until its last call is over */
    ConnectionKind kind;
    size_t open_calls;
    size_t held_bytes; /* by open calls and unfinished batches */
    bool dropped;      /* nothing more will be read or written */

    /* These four are for the layers above. */
    struct Session *session;                  /* what they remember about this client; NULL at first */
    void (*on_close)(Connection *connection); /* if set, is called once, when the client is gone and `dropped` is set */
    void (*on_written)(Connection *connection); /* if set, is called after the backlog has shrunk */
    bool subscribed;                            /* it then never counts as idle */
};

/* Both set `peer->connection`. The second does nothing if there is none. */
void connection_open(Peer *peer, ConnectionKind kind);
void connection_close(Peer *peer);

/* Sends the message that the two make together, and empties them. They are apart so that a module is not copied. */
void connection_send(Connection *connection, Buffer *head, Buffer *body);

/* Whether a notification of this size may be made now. If not, `on_written` comes when it is worth asking again. */
bool connection_has_room(Connection *connection, size_t size);

/* Count memory that is kept for calls, against the connection and against the daemon's budget. */
void connection_hold_bytes(Connection *connection, size_t count);
void connection_release_bytes(Connection *connection, size_t count);

/* A call counts against the connection, and keeps it in memory, between these two. */
void connection_call_opened(Connection *connection);
void connection_call_closed(Connection *connection);

/* Has the connection look again, on the loop's next turn, at whether to read or to close. */
void connection_wake(Connection *connection);

/* Gives the client up, with whatever it is owed. */
void connection_drop(Connection *connection);

#endif
