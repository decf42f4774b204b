#ifndef CLIENTS_OPTIMIZE_REMOTE_H
#define CLIENTS_OPTIMIZE_REMOTE_H

#include "clients/optimize/run.h"

/* Has the daemon that the arguments name do the run's jobs. */
void run_remotely(Run *run, const Arguments *arguments);

#endif
