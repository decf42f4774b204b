/* uv_pipe_bind is not used, because it lets every user open the pipe for reading, and from any machine. */
#include "base/os/local_listener.h"

#include "base/allocate.h"
#include "base/os/sockets.h"
#include "base/os/windows/overlapped.h"
#include "base/os/windows/win32.h"

#include <sddl.h>
#include <stdlib.h>

enum {
    PIPE_BUFFER_BYTES = 64 * 1024,
};

/* Each client takes an instance of the pipe. The next is made before that is handed over, so the name is never free for
 * another user to take. */
struct LocalListener {
    wchar_t *path;
    PSECURITY_DESCRIPTOR security;
    HANDLE waiting; /* the instance for the next client */
    HANDLE connected_instance;
    OverlappedOperation connecting;
    LocalConnection *connected;
    void *context;
};

/* The owner is named because clients check it, and an elevated process would otherwise give it to the Administrators.
 */
static PSECURITY_DESCRIPTOR describe_private_pipe(void)
{
    char *sid = user_sid();
    if (!sid)
        return NULL;
    char *text = format_string("O:%sD:P(A;;GA;;;%s)", sid, sid);
    PSECURITY_DESCRIPTOR security = NULL;
    ConvertStringSecurityDescriptorToSecurityDescriptorA(text, SDDL_REVISION_1, &security, NULL);
    free(text);
    free(sid);
    return security;
}

static HANDLE create_instance(const LocalListener *listener, DWORD flags)
{
    SECURITY_ATTRIBUTES attributes = {sizeof attributes, listener->security, FALSE};
    return CreateNamedPipeW(listener->path, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags,
                            PIPE_TYPE_BYTE | PIPE_READMODE_BYTE | PIPE_WAIT | PIPE_REJECT_REMOTE_CLIENTS,
                            PIPE_UNLIMITED_INSTANCES, PIPE_BUFFER_BYTES, PIPE_BUFFER_BYTES, 0, &attributes);
}

/* Without the flag, Windows adds an instance to whatever pipe has the name, under that pipe's access list. That is
 * right only for the pipe of this user's draining daemon, which lasts as long as its clients. */
static HANDLE create_first_instance(const LocalListener *listener)
{
    HANDLE instance = create_instance(listener, FILE_FLAG_FIRST_PIPE_INSTANCE);
    if (instance != INVALID_HANDLE_VALUE || GetLastError() != ERROR_ACCESS_DENIED)
        return instance;
    instance = create_instance(listener, 0);
    if (instance == INVALID_HANDLE_VALUE || pipe_belongs_to_user(instance))
        return instance;
    CloseHandle(instance);
    SetLastError(ERROR_ACCESS_DENIED);
    return INVALID_HANDLE_VALUE;
}

static void await_client(LocalListener *listener)
{
    BOOL is_connected = ConnectNamedPipe(listener->waiting, &listener->connecting.overlapped);
    overlapped_started(&listener->connecting, listener->waiting, is_connected ? 0 : GetLastError());
}

/* A client that came before the wait began is reported as an error. So is one that has left again, whose requests are
 * still there to be read. */
static void on_client(void *context, DWORD error, DWORD bytes)
{
    (void)bytes;
    LocalListener *listener = context;
    bool has_client = error == 0 || error == ERROR_PIPE_CONNECTED || error == ERROR_NO_DATA;
    HANDLE next = has_client ? create_instance(listener, 0) : INVALID_HANDLE_VALUE;
    int status = 0;
    if (next == INVALID_HANDLE_VALUE) {
        status = has_client ? last_status() : uv_translate_sys_error((int)error);
        DisconnectNamedPipe(listener->waiting);
    } else {
        listener->connected_instance = listener->waiting;
        listener->waiting = next;
    }
    await_client(listener);
    listener->connected(listener->context, status);
}

static bool start_listening(LocalListener *listener, const char *name, Problem *problem)
{
    static const char taken[] = "it is already in use by another daemon";
    if (os_socket_is_live(name))
        return refuse(problem, "%s", taken);
    listener->path = pipe_path(name);
    listener->security = listener->path ? describe_private_pipe() : NULL;
    if (listener->security)
        listener->waiting = create_first_instance(listener);
    if (listener->waiting != INVALID_HANDLE_VALUE) {
        await_client(listener);
        return true;
    }
    bool is_taken = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_PIPE_BUSY;
    return refuse(problem, "%s", is_taken ? taken : uv_strerror(last_status()));
}

LocalListener *local_listener_open(uv_loop_t *loop, const char *path, int backlog, LocalConnection *connected,
                                   void *context, Problem *problem)
{
    (void)backlog; /* clients queue in WaitNamedPipe */
    LocalListener *listener = allocate(sizeof *listener);
    *listener = (LocalListener){.waiting = INVALID_HANDLE_VALUE, .connected = connected, .context = context};
    int status = overlapped_open(&listener->connecting, loop, on_client, listener);
    if (status < 0 ? refuse(problem, "%s", uv_strerror(status)) : start_listening(listener, path, problem))
        return listener;
    local_listener_close(listener);
    return NULL;
}

int local_listener_accept(LocalListener *listener, uv_pipe_t *client)
{
    return adopt_pipe(client, listener->connected_instance);
}

void local_listener_close(LocalListener *listener)
{
    overlapped_close(&listener->connecting);
    if (listener->waiting != INVALID_HANDLE_VALUE)
        CloseHandle(listener->waiting);
    LocalFree(listener->security);
    free(listener->path);
}
