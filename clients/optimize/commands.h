/* The commands that run jobs on modules, in this process or on a daemon. */
#ifndef CLIENTS_OPTIMIZE_COMMANDS_H
#define CLIENTS_OPTIMIZE_COMMANDS_H

#include "base/flags/command_line.h"

extern const Command optimize_command;
extern const Command validate_command;
extern const Command lint_command;

#endif
