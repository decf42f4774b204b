/* spvopt status: asks a daemon how it is doing. */
#ifndef CLIENTS_CLI_STATUS_H
#define CLIENTS_CLI_STATUS_H

#include "base/flags/command_line.h"

extern const Command status_command;

#endif
