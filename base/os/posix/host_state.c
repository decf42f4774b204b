#include "base/os/host_state.h"

#include <locale.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

HostState host_state_set_aside(void)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    HostState state = {.locale = plain ? uselocale(plain) : (locale_t)0};
    fegetenv(&state.floats);
    fesetenv(FE_DFL_ENV);
    return state;
}

void host_state_restore(const HostState *state)
{
    fesetenv(&state->floats);
    if (state->locale)
        freelocale(uselocale(state->locale));
}
