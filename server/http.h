/* POST /rpc, GET /metrics and GET /healthz. A socket's requests are served one at a time, and each shows the token. */
#ifndef SERVER_HTTP_H
#define SERVER_HTTP_H

#include "server/peer.h"

extern const Dialect http_dialect;

#endif
