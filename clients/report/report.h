/* spvopt report: optimizes one module, and writes a page about what became of its source. */
#ifndef CLIENTS_REPORT_REPORT_H
#define CLIENTS_REPORT_REPORT_H

#include "base/flags/command_line.h"

extern const Command report_command;

#endif
