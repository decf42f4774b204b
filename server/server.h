/* The daemon: one event loop that owns every socket, and never optimizes. server.c puts the parts together, and starts
 * and stops them. A request goes down through the folders, each of which knows only those after it:
 *
 *   net        sockets, TLS, framing and the token
 *   rpc        one client's calls, from a message to its reply, and the memory that they may take
 *   publish    what has been published, and who has yet to hear of it
 *   jobs       shares, looks up and queues the work
 *   worker     the processes that optimize
 *   cache      answers in memory and in Redis
 *   config     the settings
 *   telemetry  the log and the counters */
#ifndef SERVER_SERVER_H
#define SERVER_SERVER_H

#include "server/config/config.h"

/* Serves until told to stop. Returns false if it cannot start. The configuration gets the real ports and limits. */
bool server_run(Config *config, Problem *problem);

/* Makes the checks of a start that need no socket, so that they can be made beside a running daemon. */
bool server_check(const Config *config, Problem *problem);

#endif
