#include "base/os/sockets.h"

#include "base/allocate.h"
#include "base/os/windows/win32.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_NAME = 200, /* the system allows 256 for the whole path */
    BUSY_PATIENCE_MS = 10000,
    BUSY_WAIT_MS = 50,
    FOREIGN_PIPE = UV_EPERM,
};

const char os_local_scheme[] = "pipe:";

/* With slashes, or as dots, a name could lead out of the pipes' folder. */
bool os_check_socket_path(const char *path, Problem *problem)
{
    if (strpbrk(path, "/\\") || !path[strspn(path, ". ")])
        return refuse(problem, "'%s' is not the name of a pipe; give what follows \\\\.\\pipe\\, with no slash", path);
    return strlen(path) <= LONGEST_NAME ||
           refuse(problem, "the pipe's name is too long: it has %zu bytes, and %d are allowed", strlen(path),
                  LONGEST_NAME);
}

/* All users' pipes share one folder. */
char *os_user_address(const char *name, Problem *problem)
{
    char *sid = user_sid();
    if (!sid) {
        refuse(problem, "cannot tell who the user is: %s", uv_strerror(last_status()));
        return NULL;
    }
    char *address = try_format_string("%s%s-%s", os_local_scheme, name, sid);
    free(sid);
    if (!address)
        refuse_for_lack_of_memory(problem);
    return address;
}

/* A daemon that is stopping still has its clients' instances, but none that waits. */
bool os_socket_is_live(const char *path)
{
    wchar_t *wide = pipe_path(path);
    bool is_live = wide && WaitNamedPipeW(wide, BUSY_WAIT_MS);
    free(wide);
    return is_live;
}

/* Returns a libuv status. A server may learn who its client is, but may not act in its name. */
static int open_pipe(const wchar_t *path, HANDLE *pipe)
{
    for (ULONGLONG started = GetTickCount64(); GetTickCount64() - started < BUSY_PATIENCE_MS;) {
        *pipe = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING,
                            FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, NULL);
        if (*pipe != INVALID_HANDLE_VALUE)
            return 0;
        if (GetLastError() != ERROR_PIPE_BUSY)
            return last_status();
        WaitNamedPipeW(path, BUSY_WAIT_MS);
    }
    return UV_EBUSY;
}

int os_connect(uv_pipe_t *pipe, const char *path)
{
    wchar_t *wide = pipe_path(path);
    HANDLE handle = INVALID_HANDLE_VALUE;
    int status = wide ? open_pipe(wide, &handle) : last_status();
    free(wide);
    if (status < 0)
        return status;
    if (pipe_belongs_to_user(handle))
        return adopt_pipe(pipe, handle);
    CloseHandle(handle);
    return FOREIGN_PIPE;
}

const char *os_connect_failure(int status)
{
    return status == FOREIGN_PIPE ? "the pipe belongs to another user, so it is not trusted"
           : status == UV_ENOENT  ? "there is no such pipe"
                                  : uv_strerror(status);
}

int os_receive(uv_os_sock_t socket, char *room, unsigned size)
{
    int count = recv(socket, room, (int)size, 0);
    if (count >= 0)
        return count;
    return WSAGetLastError() == WSAETIMEDOUT ? UV_EAGAIN : uv_translate_sys_error(WSAGetLastError());
}

void os_close_on_exec(uv_os_sock_t socket)
{
    SetHandleInformation((HANDLE)socket, HANDLE_FLAG_INHERIT, 0); // NOLINT(performance-no-int-to-ptr): it is a handle
}
