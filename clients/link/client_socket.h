/* One stream of bytes to a daemon: a Unix socket, TCP, or TLS over TCP. */
#ifndef CLIENTS_LINK_CLIENT_SOCKET_H
#define CLIENTS_LINK_CLIENT_SOCKET_H

#include "clients/link/dial.h"
#include "clients/link/retry.h"

/* These come from the loop, and each but the first may close the socket. */
typedef struct ClientSocketEvents {
    char *(*room)(void *owner, size_t *size); /* gives space to read into, or NULL */
    void (*received)(void *owner, size_t count);
    void (*ended)(void *owner, Answer error); /* the callee frees `error` and closes the socket */
    void (*sent)(void *owner);
    void (*closed)(void *owner); /* at once if it never connected, and otherwise when no event is in progress */
} ClientSocketEvents;

typedef struct ClientSocket {
    const Endpoint *endpoint;
    const ClientSocketEvents *events;
    void *owner;
    Dial *dial;
    uv_stream_t *stream;
    Tls *tls;
    bool is_ready; /* connected, and past any handshake */
    size_t unsent_bytes;
    Buffer early; /* written before it was ready */
} ClientSocket;

/* Fails only for lack of memory, and then needs no closing. */
bool client_socket_open(ClientSocket *socket, uv_loop_t *loop, const Endpoint *endpoint,
                        const ClientSocketEvents *events, void *owner);

/* Empties the parts. What is written before the connection is made waits for it. Fails for lack of memory. */
bool client_socket_write(ClientSocket *socket, Buffer *parts, size_t count);
size_t client_socket_unsent_bytes(const ClientSocket *socket);
void client_socket_close(ClientSocket *socket);

#endif
