/* One call without parameters to a daemon that is already running. */
#ifndef CLIENTS_CLI_INQUIRY_H
#define CLIENTS_CLI_INQUIRY_H

#include "clients/flags/connect_flags.h"
#include "clients/output/exit_status.h"
#include "protocol/answer/answer.h"

/* Finds the daemon that the flags name, for the command `name`. */
bool inquiry_resolve(const char *name, const ConnectFlags *flags, Endpoint *endpoint, Problem *problem);

Answer inquire(const Endpoint *endpoint, const char *method);

/* Prints the error. */
ExitStatus inquiry_failed(const Answer *error);

#endif
