/* Decorates with RelaxedPrecision each instruction that gives or compares 32-bit floats, so that a driver, or
 * convert-relaxed-to-half, may use 16 bits.
 *
 * Left alone: variables, what the source calls `precise`, bitcasts, which are about every bit, and calls, whose callee
 * says what precision it has. */
#include "opt/analysis/precision.h"
#include "opt/edit/edit.h"

static bool can_relax(const Inst *inst)
{
    if (!inst->type || inst->op == SpvOpBitcast || inst->op == SpvOpFunctionCall || is_precise(inst))
        return false;
    return is_single_precision(is_float_comparison(inst) ? arg(inst, 0)->type : inst->type);
}

static void relax_list(Pass *pass, InstList list)
{
    for_each_in_list(inst, list) {
        if (can_relax(inst) && !find_decoration(inst, SpvDecorationRelaxedPrecision) && pass_step(pass))
            edit_add_decoration(pass, inst, ARGS(LITERAL(SpvDecorationRelaxedPrecision)));
    }
}

static void run(Pass *pass)
{
    /* Kernels do not have the decoration. */
    if (!pass->module->structured)
        return;
    for_each_defined_function(function, pass->module) {
        for_each_block(block, function) {
            relax_list(pass, block->phis);
            relax_list(pass, block->body);
        }
    }
}

const PassInfo pass_relax_float_ops = {
    .name = "relax-float-ops",
    .summary = "Give all 32-bit float operations RelaxedPrecision",
    .run = run,
    .is_essential = true,
};
