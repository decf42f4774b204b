/* The result of `rpc.discover`: openrpc.json, with the version and the parameters that follow from the option table. */
#ifndef SERVER_RPC_OPENRPC_H
#define SERVER_RPC_OPENRPC_H

#include <cJSON.h>

cJSON *openrpc_document(void);

/* The method's description inside the document, or NULL. */
cJSON *openrpc_method(const cJSON *document, const char *name);

#endif
