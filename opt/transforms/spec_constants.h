/* What the three specialization passes share: one walk over the spec constants that folds all that has become known. */
#ifndef OPT_TRANSFORMS_SPEC_CONSTANTS_H
#define OPT_TRANSFORMS_SPEC_CONSTANTS_H

#include "opt/context/pass.h"

/* The plain constant at which to fix a boolean, integer or float spec constant, or NULL to leave it open. */
typedef Inst *(*SpecChooser)(Pass *pass, Inst *spec, void *context);

/* Fixes what `choose` says, and folds what is computed from known values. Fails the job if that makes the module
 * invalid, as an array of no elements does. */
void resolve_spec_constants(Pass *pass, SpecChooser choose, void *context);

/* The default of a boolean, integer or float spec constant, as a plain constant. */
Inst *spec_default(Module *module, const Inst *spec);

static inline bool is_scalar_spec_constant(const Inst *inst)
{
    return inst->op == SpvOpSpecConstant || inst->op == SpvOpSpecConstantTrue || inst->op == SpvOpSpecConstantFalse;
}

/* The operand, or part of one, that an operation comes to although others are still open; or NULL. */
Inst *spec_fold_partly(Module *module, uint32_t op, Args in);

#endif
