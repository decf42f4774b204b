/* What is said to a peer that is not let in. Nothing that it sent reaches a method. */
#ifndef SERVER_NET_REJECTION_H
#define SERVER_NET_REJECTION_H

#include "protocol/rpc.h"
#include "server/net/peer.h"

enum {
    RETRY_AFTER_SECONDS = 1,
};

/* Whether the message is one valid request. If it is not, `request->id` is still the id to answer with. */
bool rejection_read_request(Span message, RpcRequest *request);

/* The first two also count and log the refusal. */
Answer rejection_bad_token(Peer *peer, const char *cause);
Answer rejection_full(Peer *peer);
Answer rejection_draining(void);

/* Prints a whole reply, and frees the error. An absent id becomes null. */
Buffer rejection_print(Span id, Answer error);

#endif
