/* What the daemon and the command need from the operating system that libuv does not offer. */
#ifndef PROTOCOL_OS_H
#define PROTOCOL_OS_H

#include "protocol/problem.h"

#include <uv.h>

/* Makes a write to a closed peer, or past the file size limit, an error to handle instead of a fatal signal. */
void os_survive_failed_writes(void);

/* A signal that was ignored when the program started, as under nohup, must not stop it. */
bool os_ignores_signal(int signal_number);

/* Leaves signals to the other threads. In this one, a write to a closed peer is then an error to handle. */
void os_block_signals(void);

/* Opens the null device as any of stdin, stdout and stderr that is closed, so that no socket takes its place. */
void os_fill_standard_streams(void);

/* Lets the process have as many descriptors as it is allowed to ask for. */
void os_raise_descriptor_limit(void);

/* The path that starts this very program again, even if its file has since been replaced. The caller frees it. */
char *os_own_executable(void);

/* Leaves it to the daemon to stop this process, and has it end if the daemon does. */
void os_become_worker(void);

const char *os_signal_name(int signal_number);

/* The width of the terminal behind `file`, or 0 if there is none. */
size_t os_terminal_width(uv_file file);

/* The cells that a terminal gives to a printable character, whatever the user's locale is. */
size_t os_character_width(uint32_t code_point);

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

/* The same for use without an event loop. Returns the open socket, or a negative libuv status. */
uv_file os_connect_blocking(const char *path);

#endif
