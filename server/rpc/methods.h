/* The methods that the daemon offers. */
#ifndef SERVER_RPC_METHODS_H
#define SERVER_RPC_METHODS_H

#include "server/rpc/call.h"

void methods_dispatch(Call *call, const RpcRequest *request);

#endif
