/* spvopt report: optimizes one module, and writes a page about what became of its source. */
#ifndef CLIENTS_REPORT_REPORT_H
#define CLIENTS_REPORT_REPORT_H

#include "clients/output/exit_status.h"

/* argv[0] is the command's name. */
ExitStatus report_command(char **argv);

#endif
