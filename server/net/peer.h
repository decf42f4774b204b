/* The other end of one socket, or of stdio: when it is read from, how long it may stay, and how it is closed. What its
 * bytes mean is left to a protocol. */
#ifndef SERVER_NET_PEER_H
#define SERVER_NET_PEER_H

#include "server/net/secrets.h"
#include "server/net/transport.h"
#include "server/rpc/connection.h"

enum {
    PREAUTH_BYTES = 8 * 1024, /* what a peer may send before it is admitted */
};

typedef struct Peer Peer;

typedef struct PeersEvents {
    void (*closed)(void *owner, const Peer *peer);
    void (*drained)(void *owner); /* the last peer that a drain waited for has closed */
} PeersEvents;

/* All the peers, and what they share. Set the first six, and zero the rest. */
typedef struct Peers {
    uv_loop_t *loop;
    const Config *config;
    Counters *counters;
    const Service *service;
    const PeersEvents *events;
    void *owner;
    Secrets secrets;
    LinkedList list; /* oldest first */
    size_t drain_holders;
} Peers;

typedef enum PeerNeed {
    PEER_READ,
    PEER_PAUSE,
    PEER_DONE, /* it is owed nothing, and nothing more will be taken from it */
} PeerNeed;

typedef struct WireProtocol {
    void (*open)(Peer *peer); /* sets `state` */
    char *(*room)(Peer *peer, size_t *size);
    void (*received)(Peer *peer, size_t count);
    size_t (*arriving_bytes)(const Peer *peer); /* received, and not yet acted on */
    PeerNeed (*advance)(Peer *peer);            /* acts on what has been received */
    void (*send)(Peer *peer, Buffer *head, Buffer *body);
    /* Sends a byte that the next message would start with anyway. Over TCP, only the answer to a write tells a client
     * that has gone from one that has closed its sending side and is waiting. */
    void (*probe)(Peer *peer);
    void (*close)(Peer *peer);
    bool serves_while_draining;
} WireProtocol;

struct Peer {
    Peers *peers;
    ListNode in_peers;
    const WireProtocol *protocol;
    void *state;
    Connection *connection; /* or NULL */
    Transport transport;
    Account account;
    uv_idle_t wake;
    uv_timer_t timer;
    size_t open_handles;

    bool is_stdio;
    bool is_surplus;  /* came when the daemon was full, and stays only to be told so */
    bool is_admitted; /* is local, or has shown the token at some time */
    bool holds_drain; /* a draining daemon waits for it */
    bool ended;       /* no more bytes will come */
    bool lingering;   /* is done with, and has a moment to read its last reply */
    bool dropped;

    /* In the loop's milliseconds. */
    uint64_t token_deadline; /* or 0 */
    uint64_t active_at;
    uint64_t wrote_at;

    size_t unwritten_when_active;
    size_t discarded_bytes;
};

/* `address` is the listener's. Returns a libuv status. */
int peer_accept(Peers *peers, Acceptor acceptor, const Address *address, const WireProtocol *protocol, bool is_surplus);
bool peer_open_stdio(Peers *peers, const WireProtocol *protocol, Problem *problem);

/* Has each peer close once it is owed nothing. */
void peers_drain(Peers *peers);
void peers_drop(Peers *peers);

/* Both set `peer->connection`. The second does nothing if there is none. */
void peer_open_connection(Peer *peer, ConnectionKind kind);
void peer_close_connection(Peer *peer);

/* The first starts the time in which a token must be shown, unless that is running already. The second ends it. */
void peer_await_token(Peer *peer);
void peer_admit(Peer *peer);

bool peer_is_owed_nothing(const Peer *peer);

/* Empties the parts, and writes them in order. */
void peer_write(Peer *peer, Buffer *parts, size_t count);

/* Counts and logs that the peer is being refused or cut off. */
void peer_note_refusal(Peer *peer, Refusal refusal, const char *cause);

/* Has the peer look again, on the loop's next turn, at whether to read or to close. Doing that later keeps the
 * handling of one message from starting inside the handling of another. */
void peer_wake(Peer *peer);

/* Gives the peer up, with whatever it is owed, and frees its descriptor at once. It is not for use while one of its
 * messages is being handled. */
void peer_close(Peer *peer);

extern const WireProtocol http_protocol;

extern const WireProtocol stream_protocol;

#endif
