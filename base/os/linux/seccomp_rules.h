/* The rules of Linux's sandbox, which a test also applies to other processors than its own. */
#ifndef BASE_OS_LINUX_SECCOMP_RULES_H
#define BASE_OS_LINUX_SECCOMP_RULES_H

#include <seccomp.h>

/* Adds the system calls that a worker may make. Returns libseccomp's status. */
int sandbox_allow_worker_calls(scmp_filter_ctx filter);

#endif
