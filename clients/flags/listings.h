/* What the --list flags print. */
#ifndef CLIENTS_FLAGS_LISTINGS_H
#define CLIENTS_FLAGS_LISTINGS_H

#include "base/flags/flag.h"

void print_passes(const CommandLine *line);
void print_warnings(const CommandLine *line);
void print_spirv_opt_flags(const CommandLine *line);

#endif
