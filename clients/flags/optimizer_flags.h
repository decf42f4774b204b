/* The flags that say what to do to a module: spvopt's own, and those of spirv-opt. */
#ifndef CLIENTS_FLAGS_OPTIMIZER_FLAGS_H
#define CLIENTS_FLAGS_OPTIMIZER_FLAGS_H

#include "base/command_line.h"
#include "protocol/optimize_params.h"

/* Reads the current argument into `options`, which may then point into `strings`. An unknown flag is a problem. */
bool read_optimizer_flag(CommandLine *line, Options *options, StringList *strings, Problem *problem);

#endif
