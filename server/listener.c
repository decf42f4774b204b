#include "server/listener.h"

#include "protocol/memory.h"
#include "protocol/os.h"
#include "server/connection.h"
#include "server/log.h"

#include <stdlib.h>
#include <string.h>

enum {
    BACKLOG = 4096,
};

struct Listener {
    Listener *next;
    Server *server;
    uv_pipe_t socket;
};

static void on_connection(uv_stream_t *socket, int status)
{
    Listener *listener = socket->data;
    if (status == 0)
        status = connection_accept(listener->server, socket);
    if (status < 0)
        log_line("cannot accept a connection: %s", uv_strerror(status));
}

/* A daemon that was killed leaves its socket behind. That, and nothing else, may be removed. */
static bool clear_path(const Address *address, Problem *problem)
{
    SocketState state = os_probe_socket(address->path);
    if (state == SOCKET_LIVE)
        return refuse(problem, "cannot listen on %s: it is already in use by another daemon", address->text);
    if (state == SOCKET_OTHER_FILE)
        return refuse(problem, "cannot listen on %s: a file that is not a socket is there", address->text);
    if (state == SOCKET_NONE)
        return true;
    uv_fs_t request;
    int status = uv_fs_unlink(NULL, &request, address->path, NULL);
    uv_fs_req_cleanup(&request);
    return status == 0 || refuse(problem, "cannot remove the stale socket %s: %s", address->path, uv_strerror(status));
}

static bool folder_is_missing(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return false;
    char *folder = format_string("%.*s/", (int)(slash - path), path);
    uv_fs_t request;
    int status = uv_fs_stat(NULL, &request, folder, NULL);
    uv_fs_req_cleanup(&request);
    free(folder);
    return status == UV_ENOENT;
}

bool listener_open(Server *server, const Address *address, Problem *problem)
{
    if (address_is_network(address))
        return refuse(problem, "cannot listen on %s: only unix:PATH is served", address->text);
    if (!clear_path(address, problem))
        return false;

    Listener *listener = allocate(sizeof *listener);
    listener->server = server;
    listener->next = server->listeners;
    server->listeners = listener;
    uv_pipe_init(&server->loop, &listener->socket, 0);
    listener->socket.data = listener;

    int status = os_bind_private(&listener->socket, address->path);
    if (status == 0)
        status = uv_listen((uv_stream_t *)&listener->socket, BACKLOG, on_connection);
    /* libuv reports a missing folder as a lack of permission. */
    if (status == UV_EACCES && folder_is_missing(address->path))
        return refuse(problem, "cannot listen on %s: its folder does not exist", address->text);
    return status == 0 || refuse(problem, "cannot listen on %s: %s", address->text, uv_strerror(status));
}

static void on_closed(uv_handle_t *socket)
{
    free(socket->data);
}

void listeners_close(Server *server)
{
    for (Listener *listener = server->listeners; listener; listener = listener->next)
        uv_close((uv_handle_t *)&listener->socket, on_closed);
    server->listeners = NULL;
}
