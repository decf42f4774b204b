/* Ends a long-running command in good order, so that it leaves no compiler running and no scratch files. */
#ifndef CLIENTS_COMPILE_STOP_SIGNALS_H
#define CLIENTS_COMPILE_STOP_SIGNALS_H

#include <uv.h>

typedef struct StopSignals {
    uv_signal_t handles[3];
} StopSignals;

/* Each handle's `data` is `context`. A signal that is ignored stays so. */
void stop_signals_begin(StopSignals *signals, uv_loop_t *loop, uv_signal_cb stop, void *context);

/* A second signal then ends the process at once. */
void stop_signals_close(StopSignals *signals);

#endif
