#include "base/os/interruption.h"

#include "base/os/process.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    SIGNAL_STATUS_BASE = 128,
};

/* Each side writes its own and then reads the other's, so at least one of them sees both. */
static atomic_int holders;
static atomic_int caught_signal;

static void end_if_unheld(void)
{
    if (holders > 0)
        return;
    int number = caught_signal;
    (void)signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    _exit(SIGNAL_STATUS_BASE + number); /* a container's first process is spared by the default action */
}

static void on_signal(int number)
{
    caught_signal = number;
    end_if_unheld();
}

void interruption_begin(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < STOP_SIGNAL_COUNT; i++) {
        if (!os_ignores_signal(os_stop_signals[i].number))
            sigaction(os_stop_signals[i].number, &action, NULL);
    }
}

void interruption_resume(int signal_number)
{
    if (signal_number)
        (void)raise(signal_number);
    interruption_begin();
}

void interruption_hold(void)
{
    holders++;
    if (caught_signal)
        interruption_release();
}

void interruption_release(void)
{
    holders--;
    if (!caught_signal)
        return;
    end_if_unheld();
    for (;;)
        pause();
}
