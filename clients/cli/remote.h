#ifndef CLIENTS_CLI_REMOTE_H
#define CLIENTS_CLI_REMOTE_H

#include "clients/cli/run.h"

/* Has the daemon that the arguments name do the run's jobs. */
void run_remotely(Run *run, const Arguments *arguments);

#endif
