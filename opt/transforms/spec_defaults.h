/* What a spec constant comes to if none is given a value. Debug info needs it for those that the code has lost. */
#ifndef OPT_TRANSFORMS_SPEC_DEFAULTS_H
#define OPT_TRANSFORMS_SPEC_DEFAULTS_H

#include "spirv/ir/ir.h"

/* A plain constant, or NULL if it cannot be computed, or depends on a spec constant that the module still has. */
Inst *evaluate_at_defaults(Module *module, Inst *spec);

#endif
