/* What the passes that lower precision ask of an instruction. */
#ifndef OPT_ANALYSIS_PRECISION_H
#define OPT_ANALYSIS_PRECISION_H

#include "opt/context/pass.h"

/* Whether this is a 32-bit float, or a vector or matrix of them. */
static inline bool is_single_precision(Inst *type)
{
    type = component_type(type->op == SpvOpTypeMatrix ? arg(type, 0) : type);
    return type->op == SpvOpTypeFloat && scalar_width(type) == 32;
}

static inline bool is_float_comparison(const Inst *inst)
{
    return inst->op >= SpvOpFOrdEqual && inst->op <= SpvOpFUnordGreaterThanEqual;
}

/* `precise` in the source. */
static inline bool is_precise(const Inst *inst)
{
    return find_decoration(inst, SpvDecorationNoContraction);
}

#endif
