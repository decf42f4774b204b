/* The daemon as a whole: one loop that owns the listeners, the connections and the pool, and never optimizes.
 *
 * A request's way: listener -> transport -> connection -> call -> methods -> session -> jobs -> pool -> worker. */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "server/board.h"
#include "server/config.h"
#include "server/jobs.h"

#include <uv.h>

typedef struct Connection Connection;
typedef struct Listener Listener;

typedef struct Server {
    const Config *config;
    uv_loop_t loop;
    uv_signal_t stop_signals[2];
    uv_timer_t drain_deadline;
    Listener *listeners;
    Connection *connections;
    size_t connection_count;
    Jobs jobs;
    Board board;
    bool draining;
    uint64_t started_at; /* in the loop's milliseconds */
    Counters counters;
} Server;

/* Serves until told to stop. Returns false if it cannot start. */
bool server_run(const Config *config, Problem *problem);

/* Takes no more connections or jobs, answers the requests in hand, and then stops. */
void server_drain(Server *server, const char *reason);

/* For a connection that has just left the list. */
void server_connection_closed(Server *server);

#endif
