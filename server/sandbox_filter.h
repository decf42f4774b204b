/* The system calls that a worker may make on Linux. */
#ifndef SERVER_SANDBOX_FILTER_H
#define SERVER_SANDBOX_FILTER_H

#include <seccomp.h>

/* Returns libseccomp's status. */
int sandbox_allow_worker_calls(scmp_filter_ctx filter);

#endif
