#include "opt/analysis/needed_constants.h"

#include "opt/analysis/resources.h"

static bool computes_any(const Inst *inst, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end && i < inst->count; i++) {
        if (arg(inst, i) && arg(inst, i)->block)
            return true;
    }
    return false;
}

/* A device need not allow that, and only a constant index lets the array be split into bindings. */
static bool indexes_fixed_descriptors(const Module *module, const Inst *chain)
{
    const Inst *base = arg(chain, 0);
    const Inst *type = pointee_type(base);
    if (!type || type->op == SpvOpTypeRuntimeArray)
        return false;
    if (holds_resource(module, type))
        return computes_any(chain, 1, chain->count);
    uint32_t levels = 0;
    for (; type->op == SpvOpTypeArray; type = arg(type, 0))
        levels++;
    return find_decoration(base, SpvDecorationBinding) && computes_any(chain, 1, 1 + levels);
}

static bool is_local(const Inst *pointer)
{
    return storage_class(pointer) == SpvStorageClassFunction || storage_class(pointer) == SpvStorageClassPrivate;
}

static bool needs_constant(const Module *module, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        return indexes_fixed_descriptors(module, inst);
    case SpvOpStore:
        return holds_resource(module, arg(inst, 1)->type);
    case SpvOpImageGather:
    case SpvOpImageSparseGather:
        return computes_any(inst, 2, inst->count);
    case SpvOpImageDrefGather:
    case SpvOpImageSparseDrefGather:
        return computes_any(inst, 3, inst->count);
    case SpvOpGroupNonUniformBroadcast:
    case SpvOpGroupNonUniformQuadBroadcast:
    case SpvOpGroupNonUniformQuadSwap:
        return computes_any(inst, 2, 3);
    default:
        break;
    }
    if (inst->op >= SpvOpGroupNonUniformIAdd && inst->op <= SpvOpGroupNonUniformLogicalXor)
        return computes_any(inst, 3, 4); /* the cluster's size */
    const Operand *address = address_operand(inst);
    if (address && address->def->type && (!is_pointer_type(address->def->type) || is_local(address->def)))
        return true;
    return illegal_image_offset(inst) || chooses_resource(module, inst);
}

bool needs_constants(const Function *function)
{
    for_each_block(block, function) {
        for_each_phi(phi, block) {
            if (holds_resource(function->module, phi->type))
                return true;
        }
        for_each_inst(inst, block) {
            if (needs_constant(function->module, inst))
                return true;
        }
    }
    return false;
}
