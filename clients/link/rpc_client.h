/* A client of a daemon, on the caller's libuv loop. It says `initialize`, pipelines calls, sends them again as retry.h
 * allows, delivers notifications, and connects again for as long as it is open.
 *
 * Callbacks come from the loop, or from inside rpc_client_close() and rpc_client_reset(). Any of them but `print` may
 * make calls or close the client. The process must ignore SIGPIPE, or the loop's thread must block it. */
#ifndef CLIENTS_LINK_RPC_CLIENT_H
#define CLIENTS_LINK_RPC_CLIENT_H

#include "base/linked_list.h"
#include "clients/link/retry.h"

#include <uv.h>

typedef struct RpcClient RpcClient;

/* All but the first two may be zero. What they point to must outlive the client. */
typedef struct RpcClientSettings {
    const Endpoint *endpoint;
    const char *name;
    size_t window;             /* the most calls in flight; by default what suits the address */
    uint64_t timeout_ms;       /* all calls fail once the daemon has done none for this long */
    const char *timeout_cause; /* for that error's message */
    bool waits_for_daemon;     /* otherwise a call fails at once where nothing has ever listened */
    bool keeps_build;          /* once a call is done, a daemon of another build counts as none */

    void *context;

    /* The daemon has answered `initialize`. It knows nothing of earlier connections: subscribe or publish again. */
    void (*up)(void *context);

    /* The connection was lost, or an attempt at one failed. */
    void (*down)(void *context, const Answer *error);

    /* Both are checked JSON, and last until this returns. `method` is a string, for json_string_equals(). */
    void (*notified)(void *context, Span method, Span params);

    /* There is room for one more call. This lets a caller make them only as fast as the daemon takes them. */
    void (*has_room)(void *context);
} RpcClientSettings;

/* The caller owns it, and keeps it in place until it is answered. Set the first six, and zero the rest. */
typedef struct RpcCall {
    const char *method;
    void (*print)(void *context, Buffer *out); /* appends the parameters, for each try */

    /* Comes exactly once. The callee frees the answer. */
    void (*answered)(void *context, Answer answer);
    void *context;
    Retries retries;
    const char *build_id; /* if not NULL, the call fails rather than go to a daemon of another build */

    ListNode node;
    size_t id;    /* of the latest try */
    uint64_t due; /* for the next, by the loop's clock */
    bool is_cancelled;
} RpcCall;

/* NULL if there is no memory. */
RpcClient *rpc_client_open(uv_loop_t *loop, RpcClientSettings settings);

/* Answers what is outstanding with RPC_DAEMON_UNREACHABLE, and then calls back no more. The loop frees the client. */
void rpc_client_close(RpcClient *client);

/* While the client is down, a call brings on an attempt to connect. */
void rpc_client_call(RpcClient *client, RpcCall *call);

/* The call is not sent again, and the daemon is asked to stop work on it, except over HTTP. It is still answered. */
void rpc_client_cancel(RpcClient *client, RpcCall *call);

/* Drops the connection as though it were lost for this reason. */
void rpc_client_reset(RpcClient *client, const char *reason);

bool rpc_client_is_up(const RpcClient *client);

/* For a call that is out of retries: whether the daemon did others meanwhile, and so may still be of use. */
bool rpc_client_did_others(const RpcClient *client, const RpcCall *call);

/* The build of the daemon that was last reached, or NULL. It lasts until the next `up`. */
const char *rpc_client_build_id(const RpcClient *client);

#endif
