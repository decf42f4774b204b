#include "opt/analysis/componentwise.h"

#include <spirv/unified1/GLSL.std.450.h>

static bool between(uint32_t number, uint32_t first, uint32_t last)
{
    return number >= first && number <= last;
}

static bool has_componentwise_opcode(const Inst *inst)
{
    uint32_t op = inst->op;
    if (op == SpvOpExtInst) {
        uint32_t number = literal(inst, 1);
        return arg(inst, 0)->set == SET_GLSL &&
               (between(number, GLSLstd450Round, GLSLstd450InverseSqrt) ||
                between(number, GLSLstd450FMin, GLSLstd450Fma) || between(number, GLSLstd450NMin, GLSLstd450NClamp));
    }
    bool is_listed = between(op, SpvOpConvertFToU, SpvOpQuantizeToF16) ||
                     between(op, SpvOpBitcast, SpvOpVectorTimesScalar) || between(op, SpvOpIsNan, SpvOpNot);
    return is_listed && opcode_traits(op) & TRAIT_SPECULATABLE;
}

bool is_componentwise(const Inst *inst)
{
    if (!has_componentwise_opcode(inst) || !is_scalar_type(component_type(inst->type)))
        return false;
    for (uint32_t i = inst->op == SpvOpExtInst ? 2 : 0; i < inst->count; i++) {
        Inst *type = arg(inst, i) ? arg(inst, i)->type : NULL;
        if (type == inst->type)
            continue;
        bool may_be_scalar = (inst->op == SpvOpSelect && i == 0) || (inst->op == SpvOpVectorTimesScalar && i == 1);
        if (!type || !is_scalar_type(component_type(type)) ||
            (component_count(type) != component_count(inst->type) && !(may_be_scalar && is_scalar_type(type))))
            return false;
    }
    return true;
}
