#ifndef CLIENTS_CLI_REMOTE_H
#define CLIENTS_CLI_REMOTE_H

#include "clients/cli/run.h"

/* Has a daemon do the run's jobs, with up to `window` requests in flight on one connection; 0 means enough to keep a
 * daemon busy. */
void run_remotely(Run *run, const Address *address, size_t window);

#endif
