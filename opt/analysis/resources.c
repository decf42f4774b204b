#include "opt/analysis/resources.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    MOST_TYPES_SEARCHED = 1024,
    LONGEST_DERIVATION = 64,
};

static bool is_variable_pointer_class(const Module *module, uint32_t storage)
{
    if (storage != SpvStorageClassStorageBuffer && storage != SpvStorageClassWorkgroup)
        return false;
    return ir_has_capability(module, SpvCapabilityVariablePointers) ||
           (storage == SpvStorageClassStorageBuffer &&
            ir_has_capability(module, SpvCapabilityVariablePointersStorageBuffer));
}

bool is_resource_type(const Module *module, const Inst *type)
{
    if (!type || !module->structured)
        return false;
    if (is_pointer_type(type))
        return literal(type, 0) != SpvStorageClassPhysicalStorageBuffer &&
               !is_variable_pointer_class(module, literal(type, 0)) &&
               !ir_enables_capability(module, SpvCapabilityAddresses);
    if (type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler || type->op == SpvOpTypeSampledImage)
        return !ir_has_capability(module, SpvCapabilityBindlessTextureNV);
    return type->op == SpvOpTypeAccelerationStructureKHR;
}

bool holds_resource(const Module *module, const Inst *type)
{
    const Inst *pending[MOST_TYPES_SEARCHED];
    uint32_t count = 0;
    pending[count++] = type;
    for (uint32_t i = 0; type && i < count; i++) {
        for (type = pending[i]; type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;)
            type = arg(type, 0);
        if (is_resource_type(module, type))
            return true;
        for (uint32_t j = 0; type->op == SpvOpTypeStruct && j < type->count && count < MOST_TYPES_SEARCHED; j++) {
            if (!is_scalar_type(component_type(arg(type, j))))
                pending[count++] = arg(type, j);
        }
    }
    return false;
}

bool arguments_fit(const Inst *call)
{
    for (uint32_t i = 1; i < call->count; i++) {
        if (arg(call, i)->type != arg(arg(arg(call, 0), 1), i))
            return false;
    }
    return true;
}

bool is_struct_of_resources(const Module *module, const Inst *type)
{
    while (type && (type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray))
        type = arg(type, 0);
    return type && type->op == SpvOpTypeStruct && holds_resource(module, type);
}

bool chooses_resource(const Module *module, const Inst *inst)
{
    return (inst->op == SpvOpPhi || inst->op == SpvOpSelect) && is_resource_type(module, inst->type);
}

bool derives_resource(const Module *module, const Inst *inst)
{
    if (!inst->block || !is_resource_type(module, inst->type) || is_variable(inst) ||
        inst->op == SpvOpFunctionParameter || chooses_resource(module, inst))
        return false;
    if (inst->op == SpvOpLoad)
        return storage_class(arg(inst, 0)) == SpvStorageClassUniformConstant;
    return !(ir_traits(inst) & TRAITS_MAY_DO_ANYTHING);
}

bool casts_resource(const Module *module, const Inst *inst)
{
    return inst->op == SpvOpBitcast && inst->type->op != OP_TYPE_UNTYPED_POINTER &&
           arg(inst, 0)->type->op == inst->type->op && is_resource_type(module, inst->type);
}

Inst *find_in_derivation(const Module *module, const Inst *user, bool (*is_wanted)(const Module *, const Inst *))
{
    const Inst *pending[LONGEST_DERIVATION];
    uint32_t count = 0;
    pending[count++] = user;
    for (uint32_t i = 0; i < count; i++) {
        for_each_operand(operand, pending[i]) {
            Inst *def = operand->def;
            if (!def || !def->block || !is_resource_type(module, def->type))
                continue;
            if (is_wanted(module, def))
                return def;
            if (derives_resource(module, def) && count < LONGEST_DERIVATION)
                pending[count++] = def;
        }
    }
    return NULL;
}

Operand *address_operand(const Inst *inst)
{
    if (inst->op == SpvOpImageTexelPointer)
        return &inst->operands[0];
    bool interpolates = is_extended(inst, SET_GLSL) && inst->count > 2 &&
                        literal(inst, 1) >= GLSLstd450InterpolateAtCentroid &&
                        literal(inst, 1) <= GLSLstd450InterpolateAtOffset;
    return interpolates ? &inst->operands[2] : NULL;
}

Operand *image_offset(const Inst *inst, uint32_t *mask)
{
    if ((inst->op < SpvOpImageSampleImplicitLod || inst->op > SpvOpImageWrite) && inst->op != SpvOpImageSparseRead &&
        (inst->op < SpvOpImageSparseSampleImplicitLod || inst->op > SpvOpImageSparseDrefGather))
        return NULL;
    for (*mask = 0; *mask < inst->count && arg(inst, *mask);)
        ++*mask;
    uint32_t bits = *mask < inst->count ? literal(inst, *mask) : 0;
    if (!(bits & SpvImageOperandsOffsetMask) || bits & SpvImageOperandsConstOffsetMask)
        return NULL;
    return &inst->operands[*mask + 1 + !!(bits & SpvImageOperandsBiasMask) + !!(bits & SpvImageOperandsLodMask) +
                           2 * !!(bits & SpvImageOperandsGradMask)];
}

Operand *illegal_image_offset(const Inst *inst)
{
    uint32_t mask;
    bool gathers = inst->op == SpvOpImageGather || inst->op == SpvOpImageDrefGather ||
                   inst->op == SpvOpImageSparseGather || inst->op == SpvOpImageSparseDrefGather;
    return gathers ? NULL : image_offset(inst, &mask);
}
