#define _DEFAULT_SOURCE
#include "base/os/scheduling.h"

#include <linux/sched.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    INTERACTIVE_SLICE_NS = 200 * 1000,
    BATCH_SLICE_NS = 10 * 1000 * 1000,
};

/* The first version of the kernel's struct sched_attr, whose header cannot be included beside the C library's. */
typedef struct SchedulingAttributes {
    uint32_t size;
    uint32_t policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t runtime;
    uint64_t deadline;
    uint64_t period;
} SchedulingAttributes;

/* From Linux 6.12 on, a process that wakes takes the CPU at once from one with a longer time slice, where it would
 * otherwise wait for the next tick. Older kernels ignore the slice. A policy that the user chose stays. */
void os_hint_workload(Workload workload)
{
    SchedulingAttributes attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 || attributes.policy != SCHED_NORMAL)
        return;
    attributes.policy = workload == WORKLOAD_BATCH ? SCHED_BATCH : SCHED_NORMAL;
    attributes.runtime = workload == WORKLOAD_BATCH ? BATCH_SLICE_NS : INTERACTIVE_SLICE_NS;
    (void)syscall(SYS_sched_setattr, 0, &attributes, 0);
}
