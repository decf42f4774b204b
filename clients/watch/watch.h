/* `spvopt watch`: builds a folder's shaders, and each again whenever it or an include is saved. */
#ifndef CLIENTS_WATCH_WATCH_H
#define CLIENTS_WATCH_WATCH_H

#include "base/flags/command_line.h"

extern const Command watch_command;

#endif
