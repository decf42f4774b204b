/* The calls that wait for a job: how they are cancelled, superseded, timed out and published. */
#ifndef SERVER_RPC_REQUEST_H
#define SERVER_RPC_REQUEST_H

#include "server/rpc/call.h"

/* Sees to it that the call is answered: with the job's answer, or because it was refused, cancelled or late. */
void request_start(Call *call, const JobSpec *spec, const Handling *handling);

/* Cancels the connection's open requests with this id, if it has any. */
void requests_cancel(Connection *connection, Span id);

/* For a connection that is about to be closed. */
void requests_abandon(Connection *connection);

#endif
