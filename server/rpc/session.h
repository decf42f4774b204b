/* What the daemon remembers about a client: its requests for work, and its subscriptions. */
#ifndef SERVER_RPC_SESSION_H
#define SERVER_RPC_SESSION_H

#include "protocol/optimize_params.h"
#include "server/publish/subscriber.h"
#include "server/rpc/call.h"
#include "server/worker/job_spec.h"

/* Sees to it that the call is answered: with the order's product, or because it was refused, cancelled or late. */
void session_request(Call *call, const JobSpec *spec, const Handling *handling);

/* Cancels the connection's open requests with this id, if it has any. */
void session_cancel(Connection *connection, Span id);

Subscriber *session_subscriber(Connection *connection);

#endif
