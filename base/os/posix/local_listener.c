#define _DEFAULT_SOURCE /* for flock */

#include "base/os/local_listener.h"

#include "base/allocate.h"
#include "base/os/sockets.h"

#include <errno.h>
#include <fcntl.h>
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

struct LocalListener {
    uv_pipe_t pipe;
    const char *path;
    bool has_file;
    struct stat file; /* which it is bound to */
    LocalConnection *connected;
    void *context;
};

static int lock_within_patience(int folder)
{
    /* Anybody can lock a folder such as /tmp, and must not keep a daemon from starting that way. */
    for (unsigned waited = 0; waited < LOCK_PATIENCE_MS; waited += LOCK_POLL_MS) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0)
            return folder;
        if (errno != EWOULDBLOCK)
            break;
        uv_sleep(LOCK_POLL_MS);
    }
    close(folder);
    return -1;
}

/* Without the lock, two daemons could both find a socket stale, and the second would remove the first one's new one.
 * Gives a descriptor to close, or -1. The lock ends with the process, and leaves no file behind. */
static int lock_folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    char *name = format_string("%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    int folder = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(name);
    return folder < 0 ? folder : lock_within_patience(folder);
}

/* A daemon that was killed leaves its socket behind. That, and nothing else, may be removed. */
static bool clear_path(const char *path, Problem *problem)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return true;
    if (!S_ISSOCK(status.st_mode))
        return refuse(problem, "a file that is not a socket is there");
    if (os_socket_is_live(path))
        return refuse(problem, "it is already in use by another daemon");
    return unlink(path) == 0 ||
           refuse(problem, "cannot remove the stale socket: %s", uv_strerror(uv_translate_sys_error(errno)));
}

/* After uv_pipe_bind, closing the pipe would remove whatever has that name by then. */
static int bind_privately(LocalListener *listener)
{
    int descriptor = socket(AF_UNIX, SOCK_STREAM, 0);
    if (descriptor < 0)
        return uv_translate_sys_error(errno);
    os_close_on_exec(descriptor);
    int status = uv_pipe_open(&listener->pipe, descriptor);
    if (status < 0) {
        close(descriptor);
        return status;
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", listener->path);
    mode_t previous = umask(S_IXUSR | S_IRWXG | S_IRWXO);
    status = bind(descriptor, (const struct sockaddr *)&address, sizeof address);
    umask(previous);
    listener->has_file = status == 0 && lstat(listener->path, &listener->file) == 0;
    return listener->has_file ? 0 : uv_translate_sys_error(errno);
}

static void on_connection(uv_stream_t *pipe, int status)
{
    const LocalListener *listener = pipe->data;
    listener->connected(listener->context, status);
}

static bool start_listening(LocalListener *listener, int backlog, Problem *problem)
{
    int status = bind_privately(listener);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&listener->pipe, backlog, on_connection);
    return status == 0 ||
           refuse(problem, "%s", status == UV_ENOENT ? "its folder does not exist" : uv_strerror(status));
}

LocalListener *local_listener_open(uv_loop_t *loop, const char *path, int backlog, LocalConnection *connected,
                                   void *context, Problem *problem)
{
    LocalListener *listener = allocate(sizeof *listener);
    *listener = (LocalListener){.path = path, .connected = connected, .context = context};
    uv_pipe_init(loop, &listener->pipe, 0);
    listener->pipe.data = listener;
    int lock = lock_folder_of(path);
    bool listens = clear_path(path, problem) && start_listening(listener, backlog, problem);
    if (!listens)
        local_listener_close(listener);
    if (lock >= 0)
        close(lock);
    return listens ? listener : NULL;
}

int local_listener_accept(LocalListener *listener, uv_pipe_t *client)
{
    return uv_accept((uv_stream_t *)&listener->pipe, (uv_stream_t *)client);
}

static void on_closed(uv_handle_t *pipe)
{
    free(pipe->data);
}

/* The file is removed only if it is still this one's. The open pipe keeps its inode from being reused. */
void local_listener_close(LocalListener *listener)
{
    struct stat found;
    if (listener->has_file && lstat(listener->path, &found) == 0 && found.st_dev == listener->file.st_dev &&
        found.st_ino == listener->file.st_ino)
        (void)unlink(listener->path);
    uv_close((uv_handle_t *)&listener->pipe, on_closed);
}
