#include "base/os/service.h"

/* A pipe cannot be half closed, so it ends by itself. */
void os_stop_receiving(const uv_stream_t *stream)
{
    (void)stream;
}

/* A pipe cannot be closed in one direction alone, so an end of its input is all that there is to know. A socket's peer
 * that has gone is found by writing to it. */
bool os_has_hung_up(const uv_stream_t *stream)
{
    uv_os_fd_t pipe = NULL;
    return stream->type == UV_NAMED_PIPE && uv_fileno((const uv_handle_t *)stream, &pipe) == 0 &&
           !PeekNamedPipe(pipe, NULL, 0, NULL, NULL, NULL) &&
           (GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_PIPE_NOT_CONNECTED);
}

/* Any question about stdout would wait behind a write that is blocked. The next write finds out. */
bool os_stdout_has_hung_up(void)
{
    return false;
}

void os_notify_service_manager(const char *state)
{
    (void)state; /* that protocol is systemd's */
}
