/* A message, from its text to its calls. The work that grows with a large one is done on a thread. */
#ifndef SERVER_RPC_MESSAGE_H
#define SERVER_RPC_MESSAGE_H

#include "server/rpc/connection.h"

enum {
    MAX_BATCH_LENGTH = 1024,
};

/* Starts a call for each request in `text`, and takes over `storage`, which is the memory that holds the text or else
 * empty. If that is not done on return, `connection->is_parsing` is set until it is, and the next message must wait. */
void message_start(Connection *connection, Span text, Buffer storage);

#endif
