/* The daemon behind the address "auto": one for each user and build, started by whichever client needs it first. */
#ifndef CLIENTS_LINK_AUTO_DAEMON_H
#define CLIENTS_LINK_AUTO_DAEMON_H

#include "protocol/address.h"

/* "unix:PATH", which the caller frees; or NULL. */
char *auto_daemon_address(const char *build_id, Problem *problem);

/* Returns once a daemon listens there. Clients that race take turns, so only the first starts one. */
bool auto_daemon_start(const Address *address, Problem *problem);

#endif
