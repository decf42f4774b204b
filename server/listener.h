/* The sockets on which the daemon takes connections. */
#ifndef SERVER_LISTENER_H
#define SERVER_LISTENER_H

#include "server/server.h"

bool listener_open(Server *server, const Address *address, Problem *problem);

/* Closes them all, and removes their files at once, so that a successor can start while this daemon drains. */
void listeners_close(Server *server);

#endif
