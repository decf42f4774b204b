#include "base/os/scheduling.h"

#include <linux/sched.h>
#include <sched.h>

/* A policy that the user chose stays. */
void os_never_preempt(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER)
        (void)sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}
