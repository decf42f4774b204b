/* How this process shares a CPU. */
#ifndef BASE_OS_SCHEDULING_H
#define BASE_OS_SCHEDULING_H

typedef enum Workload {
    WORKLOAD_INTERACTIVE, /* when it is woken, it takes the CPU from longer work */
    WORKLOAD_BATCH,       /* it never does, not even from the process that woke it */
} Workload;

/* The process's share of the CPU stays the same. A system may lack the hint. */
void os_hint_workload(Workload workload);

#endif
