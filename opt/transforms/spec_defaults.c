#include "opt/transforms/spec_defaults.h"

#include "opt/fold/constant.h"
#include "opt/transforms/spec_constants.h"

enum {
    MOST_STEPS = 1024,
};

// NOLINTNEXTLINE(misc-no-recursion): MOST_STEPS bounds it
static Inst *evaluate(Pass *pass, Inst *inst, uint32_t *steps)
{
    inst = current_value(inst);
    if (inst->op == SpvOpSpecConstant || inst->op == SpvOpSpecConstantTrue || inst->op == SpvOpSpecConstantFalse)
        return is_erased(inst) ? spec_default(pass->module, inst) : NULL;
    bool is_operation = inst->op == SpvOpSpecConstantOp;
    if (!is_operation && inst->op != SpvOpSpecConstantComposite)
        return inst->flags & INST_PLAIN ? inst : NULL;
    ArgVec args = {0};
    for (uint32_t i = is_operation; i < inst->count; i++) {
        Arg value = operand_as_arg(&inst->operands[i]);
        if (value.def && (++*steps > MOST_STEPS || !(value.def = evaluate(pass, value.def, steps))))
            return NULL;
        vec_push(pass->scratch, args, value);
    }
    if (!is_operation)
        return intern(pass->module, SpvOpConstantComposite, inst->type, ARGS_OF(args));
    FloatRules rules = float_rules(pass);
    return fold_constant(pass, &rules, literal(inst, 0), inst->type, ARGS_OF(args), inst);
}

Inst *evaluate_at_defaults(Module *module, Inst *spec)
{
    static const Options defaults;
    Pass pass = {.module = module, .options = &defaults, .scratch = module->scratch};
    uint32_t steps = 0;
    return evaluate(&pass, spec, &steps);
}
