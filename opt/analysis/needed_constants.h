/* Finds code that may be valid, or bind as its author meant, only once some value in it is a constant. */
#ifndef OPT_ANALYSIS_NEEDED_CONSTANTS_H
#define OPT_ANALYSIS_NEEDED_CONSTANTS_H

#include "opt/context/pass.h"

/* Whether the function has such code: a texel offset or lane that is computed, an index into a fixed array of
 * descriptors, or a resource that passes through a variable or a phi. */
bool needs_constants(const Function *function);

#endif
