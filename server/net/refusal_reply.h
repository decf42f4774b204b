/* What is said to a peer that is not let in. Nothing that it sent reaches a method. */
#ifndef SERVER_NET_REFUSAL_REPLY_H
#define SERVER_NET_REFUSAL_REPLY_H

#include "protocol/rpc.h"
#include "server/net/peer.h"

enum {
    RETRY_AFTER_SECONDS = 1,
};

/* Whether the message is one valid request. If it is not, `request->id` is still the id to answer with. */
bool refusal_read_request(Span message, RpcRequest *request);

/* Both also count and log the refusal. */
Answer refusal_bad_token(Peer *peer, const char *cause);
Answer refusal_full(Peer *peer);

/* Prints a whole reply, and frees the error. An absent id becomes null. */
Buffer refusal_print(Span id, Answer error);

#endif
