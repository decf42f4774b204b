#include "server/sandbox.h"

#ifdef __SANITIZE_ADDRESS__

bool sandbox_enter(size_t heap_bytes, Problem *problem)
{
    (void)heap_bytes;
    (void)problem;
    return true;
}

#else

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#ifdef __linux__
#include "server/sandbox_filter.h"

#include <linux/sched.h>
#include <sched.h>

/* When the machine runs out of memory, the kernel should end a job and not the daemon. */
static void volunteer_for_oom_killer(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (score) {
        (void)fputs("1000", score);
        (void)fclose(score);
    }
}

/* A worker that is woken with a job would otherwise take the loop's CPU at once, and hold up every client for a time
 * slice. Its share of the CPU stays the same. */
static void never_preempt(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER)
        (void)sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}

static bool confine(Problem *problem)
{
    volunteer_for_oom_killer();
    never_preempt();
    /* An error and not death, since a C library may try something new that it can do without. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    if (!filter)
        return refuse(problem, "the system has no seccomp");
    int status = sandbox_allow_worker_calls(filter);
    if (status == 0)
        status = seccomp_load(filter);
    seccomp_release(filter);
    return status == 0 || refuse(problem, "the system refused a seccomp filter: %s", strerror(-status));
}

#else

static bool confine(Problem *problem)
{
    (void)problem;
    return true;
}

#endif

bool sandbox_enter(size_t heap_bytes, Problem *problem)
{
    struct rlimit heap;
    if (getrlimit(RLIMIT_DATA, &heap) == 0 && heap_bytes < heap.rlim_cur)
        (void)setrlimit(RLIMIT_DATA, &(struct rlimit){heap_bytes, heap_bytes});
    return confine(problem);
}

#endif
