/* A two-way run of bytes: an accepted socket, or stdin and stdout, whatever those two happen to be. */
#ifndef SERVER_TRANSPORT_H
#define SERVER_TRANSPORT_H

#include "protocol/buffer.h"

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
    uv_tty_t terminal;
    uv_idle_t idle; /* a plain file cannot be polled, and is always ready */
} TransportHandle;

/* Set `events` and `owner`, and zero the rest. */
typedef struct Transport {
    const TransportEvents *events;
    void *owner;
    size_t backlog; /* the memory held by writes that are not done */

    TransportHandle handles[2];
    size_t open_handles;
    TransportHandle *input;
    TransportHandle *output; /* the same as `input`, for a socket */
    bool reading;
} Transport;

/* Both return a libuv status. Call transport_close whether or not they succeed. */
int transport_accept(Transport *transport, uv_stream_t *listener);
int transport_open_stdio(Transport *transport, uv_loop_t *loop);

void transport_set_reading(Transport *transport, bool reading);

/* Empties the parts, and writes them in order. */
void transport_write(Transport *transport, Buffer *parts, size_t count);

/* Abandons the backlog. The `closed` event follows, and is the last. */
void transport_close(Transport *transport);

#endif
