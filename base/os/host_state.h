/* A program may have set a locale with a decimal comma, or made floats flush to zero. Neither may change a result, so
 * the calling thread is given the defaults for the length of a job. */
#ifndef BASE_OS_HOST_STATE_H
#define BASE_OS_HOST_STATE_H

#include <fenv.h>

typedef struct HostState {
    fenv_t floats;
    void *locale; /* NULL if it was left as it was */
} HostState;

HostState host_state_set_aside(void);
void host_state_restore(const HostState *state);

#endif
