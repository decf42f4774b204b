/* POST /rpc, GET /metrics and GET /healthz. A socket's requests are served one at a time, and each shows the token. */
#ifndef SERVER_NET_HTTP_H
#define SERVER_NET_HTTP_H

#include "server/net/peer.h"

extern const WireProtocol http_protocol;

#endif
