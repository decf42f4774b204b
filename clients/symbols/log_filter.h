/* Copies a log from stdin to stdout, and adds the source of the instructions that its messages quote. */
#ifndef CLIENTS_SYMBOLS_LOG_FILTER_H
#define CLIENTS_SYMBOLS_LOG_FILTER_H

#include "clients/output/exit_status.h"

/* Returns when the input ends. A folder that cannot be read does not stop it. */
ExitStatus filter_log(const char *folder);

#endif
