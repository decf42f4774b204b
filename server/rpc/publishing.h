/* The methods of hot reload. Each answers its call, and takes parameters whose names have been checked. */
#ifndef SERVER_RPC_PUBLISHING_H
#define SERVER_RPC_PUBLISHING_H

#include "server/rpc/call.h"

enum {
    MAX_DIAGNOSTICS_BYTES = 4 << 20, /* of one `publishFailure` */
};

void handle_subscribe(Call *call, Span params);
void handle_unsubscribe(Call *call, Span params);
void handle_publish_failure(Call *call, Span params);

/* Whether a channel, and a name or a pattern, are short enough. If not, `refusal` is the answer. */
bool accepts_names(const char *channel, const char *name, Answer *refusal);

#endif
