/* Failures on the way to a daemon, in the form of its own errors. */
#ifndef CLIENTS_LINK_ERRORS_H
#define CLIENTS_LINK_ERRORS_H

#include "clients/link/endpoint.h"
#include "protocol/rpc.h"

/* "WHAT the daemon at ADDRESS: CAUSE", as RPC_DAEMON_UNREACHABLE. */
Answer unreachable_error(const Endpoint *endpoint, const char *what, const char *cause);

/* The same where nothing took the call, as opposed to a connection that was made and then lost. */
Answer no_listener_error(const Endpoint *endpoint, const char *cause);
bool error_is_no_listener(const Answer *error);

/* The same where the first words that came back are of another protocol, which no retry mends. */
Answer wrong_scheme_error(const Endpoint *endpoint, const char *protocol);
bool error_is_wrong_scheme(const Answer *error);

/* How long the daemon, or a proxy, asks to be left alone; 0 if it does not say. */
size_t error_retry_after_ms(const Answer *error);
void error_set_retry_after_ms(Answer *error, size_t milliseconds);

bool error_is_timeout(const Answer *error);
bool error_is_out_of_memory(const Answer *error);

const char *error_message(const Answer *error);

/* A member of the error's "data", or NULL. */
const cJSON *error_detail(const Answer *error, const char *name);

#endif
