/* The client's side of local sockets, where libuv's will not do. On Windows they are named pipes, and a socket's `path`
 * is the pipe's name. */
#ifndef BASE_OS_SOCKETS_H
#define BASE_OS_SOCKETS_H

#include "base/problem.h"

#include <uv.h>

/* How the address of one starts, "unix:" or "pipe:", and how messages show a whole one. */
extern const char os_local_scheme[];
#ifdef _WIN32
#define LOCAL_ADDRESS_FORM "pipe:NAME"
#else
#define LOCAL_ADDRESS_FORM "unix:PATH"
#endif

/* Whether the system can have a socket at `path`, which is not empty. */
bool os_check_socket_path(const char *path, Problem *problem);

/* The address that is the user's own for `name`. The caller frees it. NULL on failure. */
char *os_user_address(const char *name, Problem *problem);

/* Whether somebody listens at the path, or may. */
bool os_socket_is_live(const char *path);

/* Connects `pipe`, waiting for a turn if the listener's backlog is full, where libuv would fail. Returns a libuv
 * status, which os_connect_failure() puts into words. */
int os_connect(uv_pipe_t *pipe, const char *path);
const char *os_connect_failure(int status);

/* Reads from a blocking socket that another library opened. Returns the count, or a libuv status, which is UV_EAGAIN
 * once the socket's time limit has passed. */
int os_receive(uv_os_sock_t socket, char *room, unsigned size);

/* Keeps such a socket from child processes. */
void os_close_on_exec(uv_os_sock_t socket);

#endif
