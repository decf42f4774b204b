/* Rules for image instructions. */
#include "opt/analysis/resources.h"
#include "opt/rules/rule.h"

/* Vulkan allows Offset only on a gather, and there only with a feature that ConstOffset does not need. */
static bool make_offset_constant(Simplifier *simplifier, Inst *inst)
{
    uint32_t mask;
    const Operand *offset = image_offset(inst, &mask);
    if (!offset || !(opcode_traits(offset->def->op) & (TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT)))
        return false;
    Args args = gather_operands(simplifier, inst);
    simplifier->args.items[mask].literal ^= SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask;
    return replace_with_new(simplifier, inst, inst->op, args);
}

#define WITH_SPARSE_FORM(name)                                                                                         \
    REWRITE(SpvOpImage##name, make_offset_constant), REWRITE(SpvOpImageSparse##name, make_offset_constant)

const Rule image_rules[] = {
    WITH_SPARSE_FORM(SampleImplicitLod),
    WITH_SPARSE_FORM(SampleExplicitLod),
    WITH_SPARSE_FORM(SampleDrefImplicitLod),
    WITH_SPARSE_FORM(SampleDrefExplicitLod),
    WITH_SPARSE_FORM(SampleProjImplicitLod),
    WITH_SPARSE_FORM(SampleProjExplicitLod),
    WITH_SPARSE_FORM(SampleProjDrefImplicitLod),
    WITH_SPARSE_FORM(SampleProjDrefExplicitLod),
    WITH_SPARSE_FORM(Fetch),
    WITH_SPARSE_FORM(Gather),
    WITH_SPARSE_FORM(DrefGather),
    WITH_SPARSE_FORM(Read),
    {0},
};
