/* The flags that say what to do to a module: those of opt/context/options.c, -W, and those of spirv-opt. */
#ifndef CLIENTS_FLAGS_OPTIMIZER_FLAGS_H
#define CLIENTS_FLAGS_OPTIMIZER_FLAGS_H

#include "base/flags/flag.h"

/* Each derives the rows of one Operation, which fill an Options. */
void add_validate_options(FlagList *list);
void add_lint_options(FlagList *list);
void add_optimize_options(FlagList *list);

#endif
