/* Remembers what was published under each name, because a daemon forgets it when it restarts, and misses it while it
 * cannot be reached. */
#ifndef CLIENTS_COMPILE_PUBLISHER_H
#define CLIENTS_COMPILE_PUBLISHER_H

#include "base/digest.h"
#include "clients/link/rpc_client.h"
#include "opt/context/options.h"

typedef struct Publication Publication;

/* Set the first two, and zero the rest. */
typedef struct Publisher {
    RpcClient *client;
    const char *channel; /* or NULL */
    LinkedList publications;
    DigestIndex by_name;
} Publisher;

/* Once the client is closed. */
void publisher_free(Publisher *publisher);

/* For a shader that is gone. The daemon is told, and tells its subscribers. */
void publisher_forget(Publisher *publisher, const char *name);

/* For the client's `down` and `up`. */
void publisher_lose_daemon(Publisher *publisher);
void publisher_catch_up(Publisher *publisher);

/* The parameters of an `optimize` that somebody is waiting for. It publishes if `publication` is not NULL. */
void print_interactive_params(Buffer *out, Span module, const Options *options, const Publication *publication);

/* A build holds its name from start to end. Meanwhile nothing is sent again, which might be older than that build. */
Publication *publication_hold(Publisher *publisher, const char *name);
void publication_release(Publication *publication);

/* `serial` orders the builds. `is_sent` says that the daemon knows already. The first takes over `params`. */
void publication_succeeded(Publication *publication, uint64_t serial, Buffer *params, bool is_sent);
void publication_failed(Publication *publication, uint64_t serial, const DiagnosticList *diagnostics, bool is_sent);

#endif
