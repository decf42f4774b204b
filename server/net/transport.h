/* A two-way run of bytes: an accepted socket, with or without TLS, or stdin and stdout, whatever those two happen to
 * be. */
#ifndef SERVER_NET_TRANSPORT_H
#define SERVER_NET_TRANSPORT_H

#include "base/io/standard_streams.h"
#include "base/linked_list.h"
#include "base/os/local_listener.h"
#include "protocol/tls.h"

#include <uv.h>

typedef struct TransportEvents {
    char *(*room)(void *owner, size_t *size); /* gives space to read into, or NULL */
    void (*received)(void *owner, size_t count);
    void (*ended)(void *owner);   /* no more will come, though the peer may still be reading */
    void (*written)(void *owner); /* the backlog shrank */
    void (*failed)(void *owner, int status);
    void (*closed)(void *owner);
} TransportEvents;

typedef union TransportHandle {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_pipe_t pipe;
    uv_tcp_t tcp;
} TransportHandle;

/* Set `events` and `owner`, and zero the rest. */
typedef struct Transport {
    const TransportEvents *events;
    void *owner;
    size_t backlog;     /* the memory held by writes that are not done */
    char peer_name[64]; /* for the log */

    TransportHandle socket;
    StandardStreams *stdio; /* in place of the socket, or NULL */
    Tls *tls;               /* or NULL */
    LinkedList unencrypted; /* the parts of large messages, which are encrypted as the socket takes them */
    uv_shutdown_t shutdown;
    bool reading;
    uint64_t handled_bytes; /* read, or given to libuv to write */
} Transport;

/* Where a client is waiting: at `local`, or if that is NULL at `tcp`. */
typedef struct Acceptor {
    uv_loop_t *loop;
    LocalListener *local;
    uv_tcp_t *tcp;
} Acceptor;

/* Both return a libuv status. Call transport_close whether or not they succeed. `identity` is NULL for plain text. */
int transport_accept(Transport *transport, Acceptor acceptor, TlsContext *identity);
int transport_open_stdio(Transport *transport, uv_loop_t *loop);

bool transport_is_network(const Transport *transport);

/* Whether it is known that nothing written will be read. */
bool transport_peer_has_gone(const Transport *transport);

/* Unlike the backlog, this shrinks while a large write is under way. */
size_t transport_unwritten_bytes(const Transport *transport);

/* How many bytes have been read and written so far. */
uint64_t transport_moved_bytes(const Transport *transport);

/* Under TLS, what has already left the socket is still delivered after a pause. */
void transport_set_reading(Transport *transport, bool reading);

/* Empties the parts, and writes them in order. */
void transport_write(Transport *transport, Buffer *parts, size_t count);

/* Tells a socket's peer, after the backlog, that nothing more will come. */
void transport_end_writing(Transport *transport);

/* Abandons the backlog. The `closed` event follows, and is the last. */
void transport_close(Transport *transport);

#endif
