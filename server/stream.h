/* JSON-RPC straight on a stream: a Unix socket, stdio, TCP or TLS. On the last two, the first request must be an
 * `initialize` with the token. */
#ifndef SERVER_STREAM_H
#define SERVER_STREAM_H

#include "server/peer.h"

extern const Dialect stream_dialect;

#endif
