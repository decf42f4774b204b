/* Failures on the way to a daemon, in the form of its own errors. */
#ifndef CLIENTS_LINK_ERRORS_H
#define CLIENTS_LINK_ERRORS_H

#include "clients/link/endpoint.h"
#include "protocol/rpc.h"

/* "WHAT the daemon at ADDRESS: CAUSE", as RPC_DAEMON_UNREACHABLE. */
Answer unreachable_error(const Endpoint *endpoint, const char *what, const char *cause);

/* The same where nothing took the call, as opposed to a connection that was made and then lost. */
Answer no_listener_error(const Endpoint *endpoint, const char *cause);

/* The same where the first words that came back are of another protocol, which no retry mends. */
Answer wrong_scheme_error(const Endpoint *endpoint, const char *protocol);

bool error_is_timeout(const Answer *error);
bool error_is_out_of_memory(const Answer *error);

#endif
