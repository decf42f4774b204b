#include "base/os/scheduling.h"

/* The daemon's thread gets the same boost after a wait as a worker's does, so there is nothing to even out. */
void os_hint_workload(Workload workload)
{
    (void)workload;
}
