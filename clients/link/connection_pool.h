/* Takes whole messages to a daemon and back: as frames on one connection, or as POSTs on several.
 *
 * HTTP/1.1 answers in order, so each request in flight has a connection of its own, which a proxy is then free to send
 * to any daemon. Such a connection costs only its own request if it fails. */
#ifndef CLIENTS_LINK_CONNECTION_POOL_H
#define CLIENTS_LINK_CONNECTION_POOL_H

#include "base/linked_list.h"
#include "clients/link/retry.h"

#include <uv.h>

enum {
    NO_REQUEST = 0, /* ids start at 1 */
};

/* Set all but the last. The callbacks come only from the loop, and have a request's id only over HTTP. */
typedef struct ConnectionPool {
    uv_loop_t *loop;
    const Endpoint *endpoint;
    void *context;
    void (*received)(void *context, size_t id, Span message);
    void (*failed)(void *context, size_t id, Answer error);
    void (*undelivered)(void *context, size_t id); /* the far end was closing that connection as idle */
    void (*sent)(void *context);                   /* there are fewer unsent bytes */
    LinkedList connections;
} ConnectionPool;

/* Connects if need be, and empties `message`. If this fails, for lack of memory, close the pool. */
bool connection_pool_send(ConnectionPool *pool, size_t id, Buffer *message);

/* Does nothing over HTTP. */
void connection_pool_cancel(ConnectionPool *pool, size_t id);
size_t connection_pool_unsent_bytes(const ConnectionPool *pool);

/* May be called from a callback, and none follows. The pool can then be used afresh. */
void connection_pool_close(ConnectionPool *pool);

#endif
