#include "base/os/windows/overlapped.h"

#include "base/os/windows/win32.h"

#include <stdlib.h>

static void CALLBACK on_signalled(void *context, BOOLEAN timed_out)
{
    (void)timed_out;
    uv_async_send(context);
}

static void on_woken(uv_async_t *wake)
{
    OverlappedOperation *operation = wake->data;
    DWORD bytes = 0;
    DWORD error = operation->error;
    if (operation->pending_on)
        error = GetOverlappedResult(operation->pending_on, &operation->overlapped, &bytes, FALSE) ? 0 : GetLastError();
    else if (!operation->ended_at_once)
        return;
    if (error == ERROR_IO_INCOMPLETE)
        return;
    operation->pending_on = NULL;
    operation->ended_at_once = false;
    operation->done(operation->context, error, bytes);
}

int overlapped_open(OverlappedOperation *operation, uv_loop_t *loop, OperationDone *done, void *context)
{
    *operation = (OverlappedOperation){.done = done, .context = context};
    uv_async_init(loop, &operation->wake, on_woken);
    operation->wake.data = operation;
    HANDLE event = operation->overlapped.hEvent = CreateEventW(NULL, FALSE, FALSE, NULL);
    bool is_watched = event && RegisterWaitForSingleObject(&operation->wait, event, on_signalled, &operation->wake,
                                                           INFINITE, WT_EXECUTEINWAITTHREAD);
    return is_watched ? 0 : last_status();
}

void overlapped_started(OverlappedOperation *operation, HANDLE file, DWORD error)
{
    if (error == 0 || error == ERROR_IO_PENDING) {
        operation->pending_on = file;
        return;
    }
    operation->ended_at_once = true;
    operation->error = error;
    uv_async_send(&operation->wake);
}

static void on_closed(uv_handle_t *wake)
{
    const OverlappedOperation *operation = wake->data;
    free(operation->context);
}

/* The system writes to the operation's memory until it has ended. */
void overlapped_close(OverlappedOperation *operation)
{
    if (operation->wait)
        UnregisterWaitEx(operation->wait, INVALID_HANDLE_VALUE);
    if (operation->pending_on) {
        DWORD bytes = 0;
        CancelIoEx(operation->pending_on, &operation->overlapped);
        GetOverlappedResult(operation->pending_on, &operation->overlapped, &bytes, TRUE);
    }
    if (operation->overlapped.hEvent)
        CloseHandle(operation->overlapped.hEvent);
    uv_close((uv_handle_t *)&operation->wake, on_closed);
}
