/* Listens on a local socket that nobody but this user can open, from the moment that it exists. */
#ifndef BASE_OS_LOCAL_LISTENER_H
#define BASE_OS_LOCAL_LISTENER_H

#include "base/problem.h"

#include <uv.h>

typedef struct LocalListener LocalListener;

/* If the libuv status is 0, it must call local_listener_accept(). */
typedef void LocalConnection(void *context, int status);

/* `path` must outlive it. On failure it returns NULL, and `problem` has just the cause. */
LocalListener *local_listener_open(uv_loop_t *loop, const char *path, int backlog, LocalConnection *connected,
                                   void *context, Problem *problem);

/* Returns a libuv status. */
int local_listener_accept(LocalListener *listener, uv_pipe_t *client);

/* Gives up the path. No callback follows. */
void local_listener_close(LocalListener *listener);

#endif
