#include "base/os/interruption.h"

#include <windows.h>

static SRWLOCK holders = SRWLOCK_INIT;

/* This has a thread of its own, and the process ends when it returns. A command that has libuv catch the signal never
 * gets here, since the handler that was added last is asked first. */
static BOOL WINAPI on_console_event(DWORD event)
{
    (void)event;
    AcquireSRWLockExclusive(&holders);
    return FALSE;
}

void interruption_begin(void)
{
    SetConsoleCtrlHandler(on_console_event, TRUE);
}

/* The handler is still there. raise() would end with status 3, which means something else to spvopt's callers. */
void interruption_resume(int signal_number)
{
    if (signal_number)
        ExitProcess(STATUS_CONTROL_C_EXIT);
}

void interruption_hold(void)
{
    AcquireSRWLockShared(&holders);
}

void interruption_release(void)
{
    ReleaseSRWLockShared(&holders);
}
