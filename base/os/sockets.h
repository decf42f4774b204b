/* Local sockets, where libuv's will not do. */
#ifndef BASE_OS_SOCKETS_H
#define BASE_OS_SOCKETS_H

#include "base/problem.h"

#include <uv.h>

size_t os_max_socket_path(void);

/* The user's private folder for sockets, which is made if need be. The caller frees the path, which is absolute. NULL
 * on failure. */
char *os_runtime_folder(Problem *problem);

typedef enum SocketState {
    SOCKET_NONE,       /* nothing can be seen at the path */
    SOCKET_OTHER_FILE, /* something that is not a socket */
    SOCKET_STALE,      /* nobody listens */
    SOCKET_LIVE,       /* somebody listens, or may */
} SocketState;

SocketState os_probe_socket(const char *path);

/* Connects `pipe`, waiting for a turn if the listener's backlog is full, where libuv would fail. Returns a libuv
 * status. */
int os_connect(uv_pipe_t *pipe, const char *path);

#endif
