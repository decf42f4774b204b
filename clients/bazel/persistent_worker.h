/* spvopt --persistent_worker: serves Bazel's work requests on stdin and stdout. */
#ifndef CLIENTS_BAZEL_PERSISTENT_WORKER_H
#define CLIENTS_BAZEL_PERSISTENT_WORKER_H

#include "clients/output/exit_status.h"

#include <stdbool.h>

bool is_bazel_worker(char **argv);

/* The other arguments in `argv` go before those of each request. Returns once stdin has ended and all is answered. */
ExitStatus bazel_worker_command(char **argv);

#endif
