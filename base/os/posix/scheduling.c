#include "base/os/scheduling.h"

/* POSIX has only `nice`, which would give this process's share to the compilers beside it. */
void os_hint_workload(Workload workload)
{
    (void)workload;
}
