/* One stream of bytes to a daemon: a Unix socket, TCP, or TLS over TCP. */
#ifndef CLIENTS_LINK_WIRE_H
#define CLIENTS_LINK_WIRE_H

#include "clients/link/errors.h"

#include <uv.h>

typedef struct Wire Wire;

/* These come only from the loop, and each may close the wire. */
typedef struct WireEvents {
    void *context;
    void (*received)(void *context, Span bytes);
    void (*failed)(void *context, Answer error); /* the last event; the callee frees `error` and closes the wire */
    void (*sent)(void *context);
    void (*closed)(void *context); /* after wire_close(), once no event is in progress */
} WireEvents;

/* NULL if there is no memory. */
Wire *wire_open(uv_loop_t *loop, const Endpoint *endpoint, WireEvents events);

/* Empties both buffers. What is written before the connection is made waits for it. */
void wire_write(Wire *wire, Buffer *head, Buffer *body);
size_t wire_unsent_bytes(const Wire *wire);
void wire_close(Wire *wire);

#endif
