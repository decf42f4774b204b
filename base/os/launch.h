/* Starts a daemon that outlives this process. libspvopt runs this, so nothing here allocates. */
#ifndef BASE_OS_LAUNCH_H
#define BASE_OS_LAUNCH_H

#include "base/problem.h"

typedef struct DaemonLaunch {
    const char *program; /* a name to look for beside this program, and then on the PATH */
    const char *flags[2];
    const char *socket_path; /* where it is to listen: that of an address from os_user_address() */
} DaemonLaunch;

/* Returns once something listens on the socket. Processes that race take turns on a lock file, so that only the first
 * starts a daemon. Its stderr goes to a log file, which a failure quotes. */
bool os_launch_daemon(const DaemonLaunch *launch, Problem *problem);

#endif
