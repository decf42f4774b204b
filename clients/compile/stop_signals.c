#include "clients/compile/stop_signals.h"

#include "base/allocate.h"
#include "base/os/process.h"

#include <signal.h>

void stop_signals_begin(StopSignals *signals, uv_loop_t *loop, uv_signal_cb stop, void *context)
{
    static const int numbers[COUNT_OF(signals->handles)] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(loop, &signals->handles[i]);
        signals->handles[i].data = context;
        if (!os_ignores_signal(numbers[i]))
            uv_signal_start(&signals->handles[i], stop, numbers[i]);
    }
}

void stop_signals_close(StopSignals *signals)
{
    for (size_t i = 0; i < COUNT_OF(signals->handles); i++)
        uv_close((uv_handle_t *)&signals->handles[i], NULL);
}
