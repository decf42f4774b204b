/* The daemon as a whole: one loop that owns the listeners, the connections and the pool, and never optimizes.
 *
 * A request's way, with what each layer knows:
 *
 *   listener, transport  sockets and TLS
 *   peer                 one socket's life: when it is read, its deadlines, its share of the budget
 *   stream, http         a peer's two dialects: framing and the token
 *   connection           one client, which is a whole stream or one POST
 *   call, methods        one JSON-RPC request, until its reply
 *   session              a client's open work and subscriptions: cancel, supersede, timeouts
 *   jobs                 turns an order into a product, through the cache, Redis or the queue
 *   pool, worker         the processes that optimize
 *   variants             what a worker keeps from one job for the next
 *   broker, subscriber    what has been published, and who has yet to hear of it */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "server/config/config.h"
#include "server/jobs/jobs.h"
#include "server/net/budget.h"
#include "server/net/secrets.h"
#include "server/publish/broker.h"
#include "server/telemetry/traffic.h"

#include <uv.h>

typedef struct Connection Connection;
typedef struct Listener Listener;
typedef struct Peer Peer;

typedef struct Server {
    const Config *config;
    uv_loop_t loop;
    uv_signal_t signals[3];
    uv_timer_t drain_deadline;
    uv_timer_t idle_deadline;
    Secrets secrets;
    Listener *listeners;
    Peer *peers;
    size_t connection_count; /* the peers, less the surplus ones */
    size_t surplus_count;
    size_t drain_holders; /* the peers that a drain still waits for */
    Traffic traffic;
    Budget budget;
    Jobs jobs;
    Broker broker;
    bool draining;
    uint64_t started_at; /* in the loop's milliseconds */
    Counters counters;
} Server;

/* Serves until told to stop. Returns false if it cannot start. The configuration gets the real ports and limits. */
bool server_run(Config *config, Problem *problem);

/* Makes the checks of a start that need no socket, so that they can be made beside a running daemon. */
bool server_check(const Config *config, Problem *problem);

/* Takes no more connections or jobs, answers the requests in hand, and then stops. */
void server_drain(Server *server, const char *reason);

/* For a peer that has just left the list. */
void server_peer_closed(Server *server, const Peer *peer);

#endif
