/* Linux's part of the sandbox. */
#ifndef BASE_OS_SANDBOX_LINUX_H
#define BASE_OS_SANDBOX_LINUX_H

#include "base/problem.h"

#include <seccomp.h>

/* Adds the system calls that a worker may make. Returns libseccomp's status. */
int sandbox_allow_worker_calls(scmp_filter_ctx filter);

bool sandbox_confine(Problem *problem);

#endif
