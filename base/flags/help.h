/* Describes a program's flags: to people with --help, and to packaging/ with --dump-flags. */
#ifndef BASE_FLAGS_HELP_H
#define BASE_FLAGS_HELP_H

#include "base/flags/command_line.h"

extern const Flag help_flags[];

/* The command that needs no word also lists the others. */
void print_help(const Program *program, const Command *command);

#endif
