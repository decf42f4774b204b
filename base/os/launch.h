/* Starts a daemon that outlives this process. libspvopt runs this, so nothing here allocates. */
#ifndef BASE_OS_LAUNCH_H
#define BASE_OS_LAUNCH_H

#include "base/problem.h"

typedef struct DaemonLaunch {
    const char *program; /* a name to look for beside this program, and then on the PATH */
    const char *flags[2];
    const char *socket_path; /* where it is to listen */
    const char *lock_path;   /* on which processes that race take turns, so that only the first starts one */
    const char *log_path;    /* for its stderr, which a failure quotes */
} DaemonLaunch;

/* Returns once something listens on the socket. */
bool os_launch_daemon(const DaemonLaunch *launch, Problem *problem);

#endif
