/* The methods that the daemon offers. */
#ifndef SERVER_RPC_METHODS_H
#define SERVER_RPC_METHODS_H

#include "server/rpc/call.h"
#include "server/server.h"

/* Sees to it that the call is answered. The request's text lasts only until this returns. */
void methods_dispatch(Server *server, Call *call, const RpcRequest *request);

#endif
