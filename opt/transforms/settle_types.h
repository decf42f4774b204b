/* HLSL has no storage classes, layouts or image formats in its types, so its front ends guess them wherever a value
 * does not come straight from a global. */
#ifndef OPT_TRANSFORMS_SETTLE_TYPES_H
#define OPT_TRANSFORMS_SETTLE_TYPES_H

#include "opt/context/pass.h"

/* Gives each instruction the type that follows from its operands, and converts a value where another type is expected
 * of it. A resource cannot be converted, so it gets an OpBitcast, which a later call removes once the variable or phi
 * that it went into is gone. Pointer arguments are left for inlining. Returns whether anything changed. */
bool settle_types(Pass *pass, Function *function);

#endif
