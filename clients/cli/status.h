/* spvopt status: asks a daemon how it is doing. */
#ifndef CLIENTS_CLI_STATUS_H
#define CLIENTS_CLI_STATUS_H

#include "clients/output/exit_status.h"

/* `argv` starts at the word "status". */
ExitStatus status_command(char **argv);

#endif
