/* The calls that wait for a job: how they are cancelled, superseded, timed out and published. */
#ifndef SERVER_RPC_REQUEST_H
#define SERVER_RPC_REQUEST_H

#include "server/rpc/call.h"

/* Sees to it that the call is answered: with the job's answer, or because it was refused, cancelled or late.
 * `spec` is from job_spec_write(), and is emptied if the job takes it. */
void request_start(Call *call, JobKind kind, Buffer *spec, const Handling *handling);

/* Cancels the connection's open requests with this id, if it has any. */
void requests_cancel(Connection *connection, Span id);

/* For a connection that is closed, or is about to be. */
void requests_abandon(Connection *connection);

#endif
