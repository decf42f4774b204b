#include "clients/link/auto_daemon.h"

#include "base/os/launch.h"
#include "base/os/sockets.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    BUILD_ID_DIGITS = 16, /* a socket's path is short */
    LONGEST_WORD = 256,   /* a flag that holds a socket's path */
};

static const char default_idle_seconds[] = "600";

char *auto_daemon_address(const char *build_id, Problem *problem)
{
    char name[LONGEST_WORD];
    (void)snprintf(name, sizeof name, "spvopt-%.*s", BUILD_ID_DIGITS, build_id);
    return os_user_address(name, problem);
}

bool auto_daemon_start(const Address *address, Problem *problem)
{
    const char *seconds = getenv("SPVOPT_IDLE_SECONDS");
    char listen[LONGEST_WORD];
    char idle[LONGEST_WORD];
    (void)snprintf(listen, sizeof listen, "--listen=%s", address->text);
    (void)snprintf(idle, sizeof idle, "--exit-when-idle=%s", seconds && *seconds ? seconds : default_idle_seconds);
    return os_launch_daemon(&(DaemonLaunch){"spvoptd", {listen, idle}, address->path}, problem);
}
