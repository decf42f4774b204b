/* JSON-RPC straight on a stream: a Unix socket, stdio, TCP or TLS. On the last two, the first request must be an
 * `initialize` with the token. */
#ifndef SERVER_NET_STREAM_H
#define SERVER_NET_STREAM_H

#include "server/net/peer.h"

extern const WireProtocol stream_protocol;

#endif
