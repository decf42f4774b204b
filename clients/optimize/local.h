#ifndef CLIENTS_OPTIMIZE_LOCAL_H
#define CLIENTS_OPTIMIZE_LOCAL_H

#include "clients/optimize/run.h"

/* Does the run's jobs in this process. A `thread_count` of 0 means one for each CPU. */
void run_locally(Run *run, size_t thread_count);

#endif
