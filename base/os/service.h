/* What only a daemon needs from the operating system, and libuv does not offer. */
#ifndef BASE_OS_SERVICE_H
#define BASE_OS_SERVICE_H

#include <stdbool.h>
#include <uv.h>

void os_close_on_exec(uv_os_fd_t file);

/* Whether writing to it is known to be useless. One that has only stopped sending has not hung up. */
bool os_has_hung_up(uv_os_fd_t file);

/* Which file a socket is bound to. All zeroes is none. */
typedef struct SocketFile {
    bool exists;
    uint64_t device;
    uint64_t inode;
} SocketFile;

/* Binds a socket that nobody but its owner can use, from the moment that it exists. Returns a libuv status. Closing the
 * pipe leaves the file, where after uv_pipe_bind it would remove whatever has that name by then. */
int os_bind_private(uv_pipe_t *pipe, const char *path, SocketFile *file);

/* Removes `path` if it is still that file. Call it before closing the pipe, which keeps the inode from being reused. */
void os_remove_socket(const char *path, const SocketFile *file);

/* Keeps other daemons from making or removing sockets in the folder. Gives a negative number if it cannot be locked,
 * which os_unlock_folder accepts. The lock ends with the process, and leaves no file behind. */
uv_file os_lock_folder(const char *folder);
void os_unlock_folder(uv_file lock);

/* Tells a service manager that asked for it through $NOTIFY_SOCKET, as systemd does, of a state such as "READY=1". */
void os_notify_service_manager(const char *state);

#endif
