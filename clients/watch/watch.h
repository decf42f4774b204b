/* `spvopt watch`: builds a folder's shaders, and each again whenever it or an include is saved. */
#ifndef CLIENTS_WATCH_WATCH_H
#define CLIENTS_WATCH_WATCH_H

#include "clients/output/exit_status.h"

/* `argv` starts with the command's word. Returns once a signal asks it to. */
ExitStatus watch_command(char **argv);

#endif
