/* Connects a socket to an endpoint: looks the host up and tries each of its addresses, or starts the "auto" daemon. */
#ifndef CLIENTS_LINK_DIAL_H
#define CLIENTS_LINK_DIAL_H

#include "clients/link/endpoint.h"

#include <uv.h>

typedef struct Dial Dial;

/* Comes from the loop, and ends the dial. The callee gets a socket to close and free, or else NULL and the cause. */
typedef void Dialed(void *context, uv_stream_t *socket, const char *cause);

/* NULL if there is no memory. */
Dial *dial_start(uv_loop_t *loop, const Endpoint *endpoint, Dialed *dialed, void *context);

/* Ends it with no callback. */
void dial_abandon(Dial *dial);

#endif
