/* Evaluates instructions whose operands are constants. The bits are the same on every host. */
#ifndef OPT_FOLD_CONSTANT_H
#define OPT_FOLD_CONSTANT_H

#include "opt/context/pass.h"
#include "opt/fold/float_rules.h"

/* The constant that opcode `op` gives for `args`, or NULL if an operand is not a known constant, if the result is
 * undefined, or if the module's float rules forbid computing it here. `origin` supplies the decorations that bear on
 * that, and may be NULL. Nothing is edited. */
Inst *fold_constant(Pass *pass, const FloatRules *rules, uint32_t op, Inst *type, Args args, const Inst *origin);

#endif
