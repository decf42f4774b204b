/* An overlapped operation whose end is reported from a libuv loop, which has no way to wait for a handle of ours. */
#ifndef BASE_OS_WINDOWS_OVERLAPPED_H
#define BASE_OS_WINDOWS_OVERLAPPED_H

#include <stdbool.h>
#include <uv.h>

/* `error` is Windows's, or 0. */
typedef void OperationDone(void *context, DWORD error, DWORD bytes);

typedef struct OverlappedOperation {
    OVERLAPPED overlapped; /* to start it with */
    HANDLE pending_on;     /* or NULL */
    bool ended_at_once;
    DWORD error; /* if so */
    HANDLE wait;
    uv_async_t wake;
    OperationDone *done;
    void *context;
} OverlappedOperation;

/* It can be used again and again. Returns a libuv status, and must be closed even after a failure. */
int overlapped_open(OverlappedOperation *operation, uv_loop_t *loop, OperationDone *done, void *context);

/* Call it after the call that starts it, with that call's error or 0. `done` follows from the loop in every case. */
void overlapped_started(OverlappedOperation *operation, HANDLE file, DWORD error);

/* Cancels what is pending. `done` is not called, and `context` is freed once the loop has let go. */
void overlapped_close(OverlappedOperation *operation);

#endif
