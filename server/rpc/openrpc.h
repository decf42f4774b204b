/* The result of `rpc.discover`: openrpc.json, with the version and the parameters that follow from the option table. */
#ifndef SERVER_RPC_OPENRPC_H
#define SERVER_RPC_OPENRPC_H

#include "protocol/answer/answer.h"

Answer openrpc_answer(void);

#endif
