/* A client's connection to a daemon, on the caller's libuv loop. It says `initialize`, pipelines requests, delivers
 * notifications, and connects again, with back-off, for as long as it is open.
 *
 * Callbacks come from the loop and never from inside these functions, link_close() aside. Any of them may make
 * requests or close the link. The process must ignore SIGPIPE, or the loop's thread must block it. */
#ifndef CLIENTS_LINK_LINK_H
#define CLIENTS_LINK_LINK_H

#include "clients/link/errors.h"

#include <uv.h>

typedef struct Link Link;

/* Any function may be NULL. */
typedef struct LinkEvents {
    void *context;

    /* The daemon has answered `initialize`. It knows nothing of earlier connections: subscribe or publish again. */
    void (*up)(void *context);

    /* The connection was lost, or an attempt at one failed. All requests have been answered with `error`. */
    void (*down)(void *context, const Answer *error);

    /* Both are checked JSON, and last until this returns. `method` is a string, for json_string_equals(). */
    void (*notified)(void *context, Span method, Span params);

    /* link_unsent_bytes() has fallen. */
    void (*sent)(void *context);
} LinkEvents;

/* `endpoint` and `client_name` must outlive the link. */
Link *link_open(uv_loop_t *loop, const Endpoint *endpoint, const char *client_name, LinkEvents events);

/* Answers what is outstanding with RPC_DAEMON_UNREACHABLE, and then calls back no more. The loop frees the link. */
void link_close(Link *link);

/* The callee frees the answer. Its modules last until the callee returns. */
typedef void Answered(void *context, Answer answer);

/* Empties `params`, which holds a JSON object, and returns the request's id. `answered` is called exactly once, unless
 * it is NULL. While the link is down, a request brings on an attempt to connect, and fails if that does. */
size_t link_request(Link *link, const char *method, Buffer *params, Answered *answered, void *context);

/* Without memory, link_open() and link_request() end the process. These return NULL or 0, and never call back. */
Link *link_try_open(uv_loop_t *loop, const Endpoint *endpoint, const char *client_name, LinkEvents events);
size_t link_try_request(Link *link, const char *method, Buffer *params, Answered *answered, void *context);

/* Asks the daemon to stop work on a request, which is still answered. Over HTTP this does nothing. */
void link_cancel(Link *link, size_t id);

bool link_is_up(const Link *link);

/* The build of the daemon that was last reached, or NULL. It lasts until the next `up`. */
const char *link_build_id(const Link *link);

/* For a caller that makes requests only as fast as the daemon takes them. */
size_t link_unsent_bytes(const Link *link);

/* Drops the connection as though it were lost for this reason. */
void link_reset(Link *link, const char *reason);

#endif
