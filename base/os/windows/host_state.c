#include "base/os/host_state.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

typedef struct HostLocale {
    int threading; /* as _configthreadlocale() has it */
    char name[];
} HostLocale;

/* msvcrt.dll has no locale for one thread, and there the host's is left alone: other threads may be using it. */
static HostLocale *set_locale_aside(void)
{
    const char *name = setlocale(LC_ALL, NULL);
    HostLocale *locale = name && strcmp(name, "C") != 0 ? malloc(sizeof *locale + strlen(name) + 1) : NULL;
    if (!locale)
        return NULL;
    memcpy(locale->name, name, strlen(name) + 1);
    locale->threading = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    if (locale->threading == -1) {
        free(locale);
        return NULL;
    }
    (void)setlocale(LC_ALL, "C");
    return locale;
}

HostState host_state_set_aside(void)
{
    HostState state = {.locale = set_locale_aside()};
    fegetenv(&state.floats);
    fesetenv(FE_DFL_ENV);
    return state;
}

void host_state_restore(const HostState *state)
{
    fesetenv(&state->floats);
    HostLocale *locale = state->locale;
    if (locale) {
        (void)setlocale(LC_ALL, locale->name);
        _configthreadlocale(locale->threading);
        free(locale);
    }
}
