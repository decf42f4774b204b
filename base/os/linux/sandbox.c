#include "base/os/sandbox.h"

#include "base/os/linux/seccomp_rules.h"

#include <errno.h>
#include <linux/mman.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
static const bool is_sanitized = true;
#else
static const bool is_sanitized = false;
#endif

int sandbox_allow_worker_calls(scmp_filter_ctx filter)
{
    static const int harmless[] = {
        SCMP_SYS(brk),
        SCMP_SYS(munmap),
        SCMP_SYS(mremap),
        SCMP_SYS(madvise),
        SCMP_SYS(futex),
        SCMP_SYS(getrandom),
        SCMP_SYS(sched_yield),
        SCMP_SYS(getpid),
        SCMP_SYS(gettid),
        SCMP_SYS(clock_gettime),
        SCMP_SYS(nanosleep),
        SCMP_SYS(clock_nanosleep),
        SCMP_SYS(rt_sigaction),
        SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(rt_sigreturn),
        SCMP_SYS(restart_syscall),
        SCMP_SYS(exit),
        SCMP_SYS(exit_group),
        SCMP_SYS(mprotect),
        /* What the C library calls on a 32-bit host. */
        SCMP_SYS(futex_time64),
        SCMP_SYS(clock_gettime64),
        SCMP_SYS(clock_nanosleep_time64),
        SCMP_SYS(sigreturn),
    };
    const struct {
        int call;
        struct scmp_arg_cmp condition;
    } conditional[] = {
        {SCMP_SYS(read), {0, SCMP_CMP_EQ, STDIN_FILENO, 0}},
        {SCMP_SYS(write), {0, SCMP_CMP_EQ, STDOUT_FILENO, 0}},
        {SCMP_SYS(write), {0, SCMP_CMP_EQ, STDERR_FILENO, 0}},
        {SCMP_SYS(writev), {0, SCMP_CMP_EQ, STDERR_FILENO, 0}}, /* the C library's last words */
        {SCMP_SYS(mmap), {3, SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, MAP_ANONYMOUS}},
        {SCMP_SYS(mmap2), {3, SCMP_CMP_MASKED_EQ, MAP_ANONYMOUS, MAP_ANONYMOUS}},
        {SCMP_SYS(tgkill), {0, SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0}}, /* abort() */
    };
    int status = 0;
    for (size_t i = 0; status == 0 && i < COUNT_OF(harmless); i++)
        status = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, harmless[i], 0, NULL);
    for (size_t i = 0; status == 0 && i < COUNT_OF(conditional); i++)
        status = seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, conditional[i].call, 1, &conditional[i].condition);
    return status;
}

/* When the machine runs out of memory, the kernel should end a job and not the daemon. */
static void volunteer_for_oom_killer(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "w");
    if (score) {
        (void)fputs("1000", score);
        (void)fclose(score);
    }
}

bool sandbox_enter(size_t heap_bytes, Problem *problem)
{
    if (is_sanitized)
        return true;
    struct rlimit heap;
    if (getrlimit(RLIMIT_DATA, &heap) == 0 && heap_bytes < heap.rlim_cur)
        (void)setrlimit(RLIMIT_DATA, &(struct rlimit){heap_bytes, heap_bytes});
    volunteer_for_oom_killer();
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

const char *sandbox_shortfall(void)
{
    return NULL;
}
