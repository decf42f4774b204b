/* The methods that the daemon offers. */
#ifndef SERVER_RPC_METHODS_H
#define SERVER_RPC_METHODS_H

#include "server/rpc/call.h"

enum {
    MAX_DIAGNOSTICS_BYTES = 4 << 20, /* of one `publishFailure` */
    MOST_PARAMS = 3,                 /* of a method that is not an operation */
};

/* The parameters that were given, as JSON text in the message. */
typedef struct Params {
    const char *const *names;
    Span values[MOST_PARAMS];
} Params;

/* Absent if it was not given. */
Span param(const Params *params, const char *name);

/* What a request asks for. All that takes time in proportion to the request has been done. */
typedef struct Invocation {
    Answer refusal; /* if its code is RPC_OK, the rest counts */
    const struct Method *method;
    Params params;
    OptimizeParams job;
    Buffer spec; /* of the job */
} Invocation;

/* Fills a zeroed invocation. It only reads what is constant in the connection, so any thread may call it. A job takes
 * `storage`, which is empty or holds the request. Otherwise the request's text must last until the invocation has run.
 */
void invocation_read(Invocation *invocation, const RpcRequest *request, const Connection *connection, Buffer *storage);

/* Sees to it that the call is answered, and frees what the invocation holds. */
void invocation_run(Invocation *invocation, Call *call);

/* Each answers its call. */
void handle_initialize(Call *call, const Params *params);
void handle_status(Call *call, const Params *params);
void handle_discover(Call *call, const Params *params);
void handle_subscribe(Call *call, const Params *params);
void handle_unsubscribe(Call *call, const Params *params);
void handle_subscriptions(Call *call, const Params *params);
void handle_publish_failure(Call *call, const Params *params);
void handle_unpublish(Call *call, const Params *params);

/* Whether a channel, and a name or a pattern, are short enough. If not, `refusal` is the answer. */
bool accepts_names(const char *channel, const char *name, Answer *refusal);

#endif
