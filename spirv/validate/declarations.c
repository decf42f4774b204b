/* Types, constants and function headers. */
#include "spirv/validate/validator.h"

static bool is_data_type(const Inst *type)
{
    return type->op != SpvOpTypeVoid && type->op != SpvOpTypeFunction;
}

static bool may_store_width(const Validator *v, uint32_t width)
{
    if (width == 8)
        return declares(v, SpvCapabilityStorageBuffer8BitAccess) || declares(v, SpvCapabilityStoragePushConstant8) ||
               declares(v, SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR);
    return width == 16 &&
           (declares(v, SpvCapabilityStorageBuffer16BitAccess) || declares(v, SpvCapabilityStoragePushConstant16) ||
            declares(v, SpvCapabilityStorageInputOutput16) ||
            declares(v, SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR));
}

static void check_number_type(const Validator *v, const Inst *type)
{
    uint32_t width = scalar_width(type);
    bool is_float = type->op == SpvOpTypeFloat;
    if (is_float && type->count > 1)
        return;
    if (!is_float && width == 32) {
        REQUIRE(v, type, literal(type, 1) <= 1, "bad-type", "its signedness is neither 0 nor 1");
        REQUIRE(v, type, !literal(type, 1) || !declares(v, SpvCapabilityKernel), "bad-type",
                "a kernel's integer types have a signedness of 0");
    }
    if (!is_float && (declares(v, SpvCapabilityArbitraryPrecisionIntegersINTEL) || width == 4))
        return;
    REQUIRE(v, type, width == 16 || width == 32 || width == 64 || (width == 8 && !is_float), "bad-type",
            "there is no such type of %u bits", width);
    if (width == 32 || may_store_width(v, width))
        return;
    if (width == 16 &&
        (is_float ? declares(v, SpvCapabilityFloat16Buffer) || declares_extension(v, "SPV_AMD_gpu_shader_half_float") ||
                        declares_extension(v, "SPV_AMD_gpu_shader_half_float_fetch")
                  : declares_extension(v, "SPV_AMD_gpu_shader_int16")))
        return;
    require_capability(v, type, width_capability(type), "its width");
}

static void check_array_type(const Validator *v, const Inst *type)
{
    const Inst *element = arg(type, 0);
    REQUIRE(v, type, is_data_type(element), "bad-type", "its element is void or a function");
    REQUIRE(v, type, !v->vulkan || element->op != SpvOpTypeRuntimeArray, "bad-type",
            "in Vulkan, its element cannot be a runtime array");
    if (type->op == SpvOpTypeRuntimeArray)
        return;
    const Inst *length = arg(type, 1);
    REQUIRE(v, type, is_constant_or_undef(length) && length->op != SpvOpUndef, "bad-type",
            "its length is not a constant");
    uint64_t bits;
    if (scalar_width(length->type) <= 64 && constant_bits(length, &bits))
        REQUIRE(v, type, bits && !(literal(length->type, 1) && bits >> (scalar_width(length->type) - 1)), "bad-type",
                "its length is less than 1");
}

static bool structs_may_hold_images(const Validator *v)
{
    return !v->vulkan || v->options.is_relaxed || declares(v, SpvCapabilityBindlessTextureNV) ||
           declares(v, CAPABILITY_DESCRIPTOR_HEAP);
}

static void check_struct_type(const Validator *v, const Inst *type)
{
    const Member *members = members_of(v, type);
    bool is_block = find_decoration(type, SpvDecorationBlock) || find_decoration(type, SpvDecorationBufferBlock);
    for (uint32_t i = 0; i < type->count; i++) {
        const Inst *member = arg(type, i);
        uint32_t holds = type_facts(v, member)->holds;
        REQUIRE(v, type, is_data_type(member), "bad-type", "member %u is void or a function", i);
        REQUIRE(v, type, !members[i].built_in == !members[0].built_in, "bad-built-in",
                "either all of its members are built-ins, or none");
        REQUIRE(v, type, member->op != SpvOpTypeStruct || !(holds & HOLDS_BUILT_IN), "bad-built-in",
                "member %u is a struct of built-ins, which cannot be nested", i);
        REQUIRE(v, type, !is_block || member->op != SpvOpTypeStruct || !(holds & HOLDS_BLOCK), "bad-type",
                "it is a block, and member %u holds another", i);
        REQUIRE(v, type, !(holds & HOLDS_IMAGE_OR_SAMPLER) || structs_may_hold_images(v), "bad-type",
                "in Vulkan, a struct cannot hold an image or a sampler, as member %u does: HLSL needs --legalize-hlsl",
                i);
        if (v->vulkan && member->op == SpvOpTypeRuntimeArray)
            REQUIRE(v, type, i + 1 == type->count && is_block, "bad-type",
                    "in Vulkan, a runtime array can only be the last member of a Block or BufferBlock");
    }
}

static void check_image_type(const Validator *v, const Inst *type)
{
    const Inst *texel = arg(type, 0);
    uint32_t sampled = literal(type, 5);
    bool is_number = texel->op == SpvOpTypeInt || texel->op == SpvOpTypeFloat;
    REQUIRE(v, type, is_number || (texel->op == SpvOpTypeVoid && !v->vulkan), "bad-type",
            "its sampled type is %s, not a scalar number", describe_type(v, texel));
    REQUIRE(v, type, literal(type, 2) <= 2 && literal(type, 3) <= 1 && literal(type, 4) <= 1 && sampled <= 2,
            "bad-type", "Depth and Sampled go up to 2, and Arrayed and MS up to 1");
    REQUIRE(v, type, sampled || !v->vulkan, "bad-type", "in Vulkan, Sampled must be 1 or 2");
    if (literal(type, 1) == SpvDimSubpassData)
        REQUIRE(v, type, sampled == 2 && literal(type, 6) == SpvImageFormatUnknown, "bad-type",
                "a subpass input has Sampled 2 and an Unknown format");
}

static bool must_be_unique(uint32_t op)
{
    return (op <= SpvOpTypePipe && op != SpvOpTypePointer) || op == SpvOpTypeAccelerationStructureKHR ||
           op == SpvOpTypeRayQueryKHR;
}

void check_type(Validator *v, const InputItem *item)
{
    const Inst *type = item->inst;
    if (v->facts[type->id]) {
        if (must_be_unique(type->op) && type->op != SpvOpTypeFunction &&
            !declares_extension(v, "SPV_VALIDATOR_ignore_type_decl_unique"))
            input_reject(v->input, item, "duplicate-type", "the same type is declared at word %u", type->word_offset);
        return;
    }
    gather_type_facts(v, type);
    switch (type->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        check_number_type(v, type);
        break;
    case SpvOpTypeVector:
        if (literal(type, 1) > 4 && !declares_extension(v, "SPV_EXT_long_vector")) {
            REQUIRE(v, type, literal(type, 1) == 8 || literal(type, 1) == 16, "bad-type",
                    "a vector cannot have %u components", literal(type, 1));
            require_capability(v, type, SpvCapabilityVector16, "its size");
        }
        break;
    case SpvOpTypeMatrix:
        REQUIRE(v, type, component_type(arg(type, 0))->op == SpvOpTypeFloat, "bad-type",
                "its columns are not of floats");
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        check_array_type(v, type);
        break;
    case SpvOpTypeStruct:
        check_struct_type(v, type);
        break;
    case SpvOpTypeImage:
        check_image_type(v, type);
        break;
    case SpvOpTypeSampledImage:
        REQUIRE(v, type, arg(type, 0)->op == SpvOpTypeImage && literal(arg(type, 0), 5) != 2, "bad-type",
                "its operand is not an image type that can be sampled");
        break;
    case SpvOpTypeFunction:
        for (uint32_t i = 1; i < type->count; i++)
            REQUIRE(v, type, arg(type, i)->op != SpvOpTypeVoid, "bad-type", "parameter %u is void", i);
        break;
    case SpvOpTypePointer:
        REQUIRE(v, type,
                !v->vulkan ||
                    (literal(type, 0) != SpvStorageClassCrossWorkgroup && literal(type, 0) != SpvStorageClassGeneric),
                "wrong-environment", "Vulkan has no %s storage class", class_name(literal(type, 0)));
        break;
    default:
        break;
    }
}

void check_constant(const Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;
    switch (inst->op) {
    case SpvOpUndef:
        REQUIRE(v, inst, type->op != SpvOpTypeVoid, "type-mismatch", "its type is void");
        break;
    case SpvOpConstantNull:
        REQUIRE(v, inst, is_data_type(type) && type->op != SpvOpTypeRuntimeArray && !is_handle_type(type),
                "bad-constant", "%s has no null value", describe_type(v, type));
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        for (uint32_t i = 0; i < inst->count; i++)
            REQUIRE(v, inst,
                    is_constant_or_undef(arg(inst, i)) ||
                        (arg(inst, i)->type && is_pointer_type(arg(inst, i)->type) && declares(v, SpvCapabilityKernel)),
                    "bad-constant", "part %u is not a constant", i);
        break;
    default:
        break;
    }
}

void check_function(const Validator *v, const Function *function)
{
    const Inst *def = &function->def;
    const Inst *linkage = find_decoration(def, SpvDecorationLinkageAttributes);
    bool is_imported = linkage && literal(linkage, linkage->count - 1) == SpvLinkageTypeImport;
    REQUIRE(v, def, is_imported == !function->blocks.count, "bad-linkage",
            "a function has either a body or Import linkage");
}
