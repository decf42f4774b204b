/* How this process shares a CPU. */
#ifndef BASE_OS_SCHEDULING_H
#define BASE_OS_SCHEDULING_H

/* Keeps this process, when it is woken, from taking the CPU of the one that woke it. Its share of the CPU stays the
 * same. It is a hint, which a system may lack. */
void os_never_preempt(void);

#endif
