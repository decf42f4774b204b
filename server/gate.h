/* What is said to a peer that is not let in. Nothing that it sent reaches a method. */
#ifndef SERVER_GATE_H
#define SERVER_GATE_H

#include "protocol/rpc.h"
#include "server/peer.h"

enum {
    GATE_RETRY_SECONDS = 1,
};

/* Whether the message is one valid request. If it is not, `request->id` is still the id to answer with. */
bool gate_read_request(Span message, RpcRequest *request);

/* The first two also count and log the refusal. */
Answer gate_bad_token(Peer *peer, const char *cause);
Answer gate_full(Peer *peer);
Answer gate_draining(void);

/* Prints a whole reply, and frees the error. An absent id becomes null. */
Buffer gate_print_reply(Span id, Answer error);

#endif
