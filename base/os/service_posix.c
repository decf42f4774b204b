#define _DEFAULT_SOURCE /* for flock */

#include "base/os/service.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    LOCK_POLL_MS = 2,
    LOCK_PATIENCE_MS = 5000,
};

void os_close_on_exec(uv_os_fd_t file)
{
    (void)fcntl(file, F_SETFD, FD_CLOEXEC);
}

bool os_has_hung_up(uv_os_fd_t file)
{
    struct pollfd entry = {.fd = file, .events = POLLOUT};
    return poll(&entry, 1, 0) == 1 && entry.revents & (POLLHUP | POLLERR);
}

int os_bind_private(uv_pipe_t *pipe, const char *path, SocketFile *file)
{
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return uv_translate_sys_error(errno);
    int status = uv_pipe_open(pipe, descriptor);
    if (status < 0) {
        close(descriptor);
        return status;
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    mode_t previous = umask(S_IXUSR | S_IRWXG | S_IRWXO);
    status = bind(descriptor, (const struct sockaddr *)&address, sizeof address);
    umask(previous);
    struct stat made;
    if (status != 0 || lstat(path, &made) != 0)
        return uv_translate_sys_error(errno);
    *file = (SocketFile){true, made.st_dev, made.st_ino};
    return 0;
}

void os_remove_socket(const char *path, const SocketFile *file)
{
    struct stat found;
    if (file->exists && lstat(path, &found) == 0 && found.st_dev == file->device && found.st_ino == file->inode)
        (void)unlink(path);
}

uv_file os_lock_folder(const char *folder)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return lock;
    /* Anybody can lock a folder such as /tmp, and must not keep a daemon from starting that way. */
    for (unsigned waited = 0; waited < LOCK_PATIENCE_MS; waited += LOCK_POLL_MS) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            return lock;
        if (errno != EWOULDBLOCK)
            break;
        uv_sleep(LOCK_POLL_MS);
    }
    close(lock);
    return -1;
}

void os_unlock_folder(uv_file lock)
{
    if (lock >= 0)
        close(lock);
}

void os_notify_service_manager(const char *state)
{
    const char *path = getenv("NOTIFY_SOCKET");
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (!path || (path[0] != '/' && path[0] != '@') || strlen(path) >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path, strlen(path));
    if (path[0] == '@')
        address.sun_path[0] = '\0';
    int file = socket(AF_UNIX, SOCK_DGRAM, 0);
    if (file < 0)
        return;
    (void)sendto(file, state, strlen(state), MSG_DONTWAIT, (const struct sockaddr *)&address,
                 (socklen_t)(offsetof(struct sockaddr_un, sun_path) + strlen(path)));
    close(file);
}
