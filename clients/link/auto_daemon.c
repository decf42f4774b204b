#include "clients/link/auto_daemon.h"

#include "base/allocate.h"
#include "base/os/launch.h"
#include "base/os/sockets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUILD_ID_DIGITS = 16, /* a socket's path is short */
    LONGEST_WORD = 256,   /* a flag or a file name that holds a socket's path */
};

static const char default_idle_seconds[] = "600";

char *auto_daemon_address(const char *build_id, Problem *problem)
{
    char *folder = os_runtime_folder(problem);
    if (!folder)
        return NULL;
    char *address = try_format_string("unix:%s/spvopt-%.*s.sock", folder, BUILD_ID_DIGITS, build_id);
    free(folder);
    if (!address)
        refuse_for_lack_of_memory(problem);
    return address;
}

bool auto_daemon_start(const Address *address, Problem *problem)
{
    const char *seconds = getenv("SPVOPT_IDLE_SECONDS");
    int stem = (int)(strrchr(address->path, '.') - address->path);
    char listen[LONGEST_WORD];
    char idle[LONGEST_WORD];
    char lock_path[LONGEST_WORD];
    char log_path[LONGEST_WORD];
    (void)snprintf(listen, sizeof listen, "--listen=%s", address->text);
    (void)snprintf(idle, sizeof idle, "--exit-when-idle=%s", seconds && *seconds ? seconds : default_idle_seconds);
    (void)snprintf(lock_path, sizeof lock_path, "%.*s.lock", stem, address->path);
    (void)snprintf(log_path, sizeof log_path, "%.*s.log", stem, address->path);
    return os_launch_daemon(&(DaemonLaunch){"spvoptd", {listen, idle}, address->path, lock_path, log_path}, problem);
}
