/* The methods that the daemon offers. */
#ifndef SERVER_RPC_METHODS_H
#define SERVER_RPC_METHODS_H

#include "server/rpc/call.h"

void methods_dispatch(Call *call, const RpcRequest *request);

enum {
    MAX_DIAGNOSTICS_BYTES = 4 << 20, /* of one `publishFailure` */
};

/* Each answers its call, and takes parameters whose names have been checked. */
void handle_initialize(Call *call, Span params);
void handle_status(Call *call, Span params);
void handle_discover(Call *call, Span params);
void handle_subscribe(Call *call, Span params);
void handle_unsubscribe(Call *call, Span params);
void handle_subscriptions(Call *call, Span params);
void handle_publish_failure(Call *call, Span params);
void handle_unpublish(Call *call, Span params);

/* Whether a channel, and a name or a pattern, are short enough. If not, `refusal` is the answer. */
bool accepts_names(const char *channel, const char *name, Answer *refusal);

#endif
