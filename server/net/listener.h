/* The sockets on which the daemon takes connections, and how many it takes. */
#ifndef SERVER_NET_LISTENER_H
#define SERVER_NET_LISTENER_H

#include "server/net/peer.h"

/* Set the first, and zero the rest. */
typedef struct Listeners {
    Peers *peers;
    LinkedList list;
} Listeners;

/* Lowers the most connections to what the descriptor limit allows, so that a worker can always be replaced. */
void listeners_fit_descriptor_limit(Config *config, size_t limit);

/* Makes the checks that need no socket: that the host exists, and that plain text stays on loopback. */
bool listener_check(uv_loop_t *loop, const Config *config, const Address *address, Problem *problem);

/* Replaces a port of 0 in `address`, which must outlast the listener, by the real one. */
bool listener_open(Listeners *listeners, Address *address, Problem *problem);

/* Socket files are removed at once, so that a successor can start while this daemon drains. HTTP is spared during the
 * drain, because /healthz has to tell of it. */
void listeners_close(Listeners *listeners, bool spares_http);

#endif
