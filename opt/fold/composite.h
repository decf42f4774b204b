/* Folds the instructions that only rearrange constants, whatever their types. */
#ifndef OPT_FOLD_COMPOSITE_H
#define OPT_FOLD_COMPOSITE_H

#include "opt/context/pass.h"

/* Every id in `args` must be a constant. Returns false if `op` is not such an instruction. Otherwise `*result` is the
 * constant, or NULL if there is none. */
bool fold_rearrangement(Pass *pass, uint32_t op, Inst *type, Args args, Inst **result);

#endif
