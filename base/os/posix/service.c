#include "base/os/service.h"

#include <poll.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static bool has_hung_up(int file)
{
    struct pollfd entry = {.fd = file, .events = POLLOUT};
    return poll(&entry, 1, 0) == 1 && entry.revents & (POLLHUP | POLLERR);
}

void os_stop_receiving(const uv_stream_t *stream)
{
    uv_os_fd_t file;
    if (uv_fileno((const uv_handle_t *)stream, &file) == 0)
        shutdown(file, SHUT_RD);
}

bool os_has_hung_up(const uv_stream_t *stream)
{
    uv_os_fd_t file;
    return uv_fileno((const uv_handle_t *)stream, &file) == 0 && has_hung_up(file);
}

bool os_stdout_has_hung_up(void)
{
    return has_hung_up(STDOUT_FILENO);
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
