/* What each decoration may be put on, and which cannot go together. */
#include "spirv/validate/validator.h"

enum {
    ON_STRUCT = 1 << 0,
    ON_MEMBER = 1 << 1,
    ON_ARRAY_OR_POINTER_TYPE = 1 << 2,
    ON_VARIABLE = 1 << 3,
    ON_PARAMETER = 1 << 4,
    ON_SPEC_SCALAR = 1 << 5,
    ON_CONSTANT = 1 << 6,
    ON_OTHER_TYPE = 1 << 7,
    ON_OTHER_VALUE = 1 << 8,
    ON_MEMORY = ON_VARIABLE | ON_PARAMETER | ON_MEMBER,
    ON_VALUE = ON_VARIABLE | ON_PARAMETER | ON_SPEC_SCALAR | ON_CONSTANT | ON_OTHER_VALUE,
    ONCE = 1 << 9,
};

/* A decoration that is not here may be anywhere. */
static const uint16_t targets[] = {
    [SpvDecorationRelaxedPrecision] = ON_VALUE | ON_MEMBER | ON_STRUCT | ONCE,
    [SpvDecorationSpecId] = ON_SPEC_SCALAR | ONCE,
    [SpvDecorationBlock] = ON_STRUCT | ONCE,
    [SpvDecorationBufferBlock] = ON_STRUCT | ONCE,
    [SpvDecorationRowMajor] = ON_MEMBER,
    [SpvDecorationColMajor] = ON_MEMBER,
    [SpvDecorationArrayStride] = ON_ARRAY_OR_POINTER_TYPE | ONCE,
    [SpvDecorationMatrixStride] = ON_MEMBER,
    [SpvDecorationGLSLShared] = ON_STRUCT,
    [SpvDecorationGLSLPacked] = ON_STRUCT,
    [SpvDecorationCPacked] = ON_STRUCT,
    [SpvDecorationBuiltIn] = ON_VARIABLE | ON_MEMBER | ON_CONSTANT | ON_SPEC_SCALAR | ONCE,
    [SpvDecorationNoPerspective] = ON_MEMORY,
    [SpvDecorationFlat] = ON_MEMORY | ONCE,
    [SpvDecorationPatch] = ON_MEMORY | ONCE,
    [SpvDecorationCentroid] = ON_MEMORY,
    [SpvDecorationSample] = ON_MEMORY,
    [SpvDecorationInvariant] = ON_VARIABLE | ON_MEMBER,
    [SpvDecorationRestrict] = ON_MEMORY | ONCE,
    [SpvDecorationAliased] = ON_VARIABLE | ON_PARAMETER,
    [SpvDecorationVolatile] = ON_MEMORY | ONCE,
    [SpvDecorationConstant] = ON_VARIABLE,
    [SpvDecorationCoherent] = ON_MEMORY | ONCE,
    [SpvDecorationNonWritable] = ON_MEMORY,
    [SpvDecorationNonReadable] = ON_MEMORY,
    [SpvDecorationUniform] = ON_VALUE,
    [SpvDecorationUniformId] = ON_VALUE,
    [SpvDecorationStream] = ON_MEMORY,
    [SpvDecorationLocation] = ON_VARIABLE | ON_MEMBER | ONCE,
    [SpvDecorationComponent] = ON_MEMORY | ONCE,
    [SpvDecorationIndex] = ON_VARIABLE | ONCE,
    [SpvDecorationBinding] = ON_VARIABLE | ONCE,
    [SpvDecorationDescriptorSet] = ON_VARIABLE | ONCE,
    [SpvDecorationXfbBuffer] = ON_MEMORY,
    [SpvDecorationXfbStride] = ON_MEMORY,
    [SpvDecorationFPRoundingMode] = ON_VALUE,
    [SpvDecorationNoContraction] = ON_VALUE | ON_STRUCT | ON_OTHER_TYPE | ON_ARRAY_OR_POINTER_TYPE,
    [SpvDecorationInputAttachmentIndex] = ON_VARIABLE | ONCE,
};

static uint32_t target_kind(const Inst *target)
{
    switch (target->op) {
    case SpvOpTypeStruct:
        return ON_STRUCT;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypePointer:
    case OP_TYPE_UNTYPED_POINTER:
        return ON_ARRAY_OR_POINTER_TYPE;
    case SpvOpVariable:
    case OP_UNTYPED_VARIABLE:
        return ON_VARIABLE;
    case SpvOpFunctionParameter:
        return ON_PARAMETER;
    case SpvOpSpecConstant:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        return ON_SPEC_SCALAR;
    default:
        /* Extensions decorate their own instructions as they see fit. */
        if (target->op > SpvOpPtrDiff)
            return ONCE - 1;
        return !target->type ? ON_OTHER_TYPE : is_constant_or_undef(target) ? ON_CONSTANT : ON_OTHER_VALUE;
    }
}

static bool suits_vulkan_storage(uint32_t kind, uint32_t storage)
{
    bool is_descriptor = storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
                         storage == SpvStorageClassStorageBuffer;
    bool is_interface = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
    bool is_from_extension = storage > SpvStorageClassStorageBuffer;
    switch (kind) {
    case SpvDecorationBinding:
    case SpvDecorationDescriptorSet:
        return is_descriptor || is_from_extension;
    case SpvDecorationLocation:
    case SpvDecorationComponent:
        return is_interface || is_from_extension;
    case SpvDecorationIndex:
        return storage == SpvStorageClassOutput;
    case SpvDecorationInputAttachmentIndex:
        return storage == SpvStorageClassUniformConstant;
    case SpvDecorationFlat:
    case SpvDecorationNoPerspective:
    case SpvDecorationCentroid:
    case SpvDecorationSample:
        return is_interface;
    default:
        return true;
    }
}

static const char *name_of(const Inst *decoration)
{
    return operand_name(SpvOpDecorate, 1, decoration_kind(decoration));
}

static bool takes_ids(uint32_t kind)
{
    return kind == SpvDecorationUniformId || kind == SpvDecorationAlignmentId || kind == SpvDecorationMaxByteOffsetId ||
           kind == SpvDecorationCounterBuffer;
}

static void check_on_variable(const Validator *v, const Inst *decoration, const Inst *variable)
{
    uint32_t kind = decoration_kind(decoration);
    uint32_t storage = storage_class(variable);
    REQUIRE(v, decoration, !v->vulkan || suits_vulkan_storage(kind, storage), "bad-decoration-target",
            "in Vulkan, %s cannot be on a variable in %s memory", name_of(decoration), class_name(storage));
    if (kind == SpvDecorationNonWritable || kind == SpvDecorationComponent) {
        bool is_interface = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
        REQUIRE(v, decoration, is_interface == (kind == SpvDecorationComponent), "bad-decoration-target",
                "%s cannot be on a variable in %s memory", name_of(decoration), class_name(storage));
    }
}

static bool has_both(uint64_t seen, uint32_t one, uint32_t other)
{
    return seen >> one & seen >> other & 1;
}

void check_decorations(Validator *v, const Inst *target)
{
    uint64_t seen = 0;
    uint32_t whole = target_kind(target);
    for (const Inst *decoration = target->decorations; decoration; decoration = decoration->next) {
        uint32_t kind = decoration_kind(decoration);
        bool on_member = decorates_member(decoration);
        if (kind != SpvDecorationOffset || !declares(v, SpvCapabilityShader))
            check_requirements(v, decoration);
        if (kind <= SpvDecorationMaxByteOffsetId && !on_member)
            REQUIRE(v, decoration, takes_ids(kind) == (decoration->op == SpvOpDecorateId), "bad-decoration-target",
                    "OpDecorateId is for the decorations that take ids, and only for them");
        if (kind >= COUNT_OF(targets) || !targets[kind])
            continue;
        REQUIRE(v, decoration, targets[kind] & (on_member ? ON_MEMBER : whole), "bad-decoration-target",
                "%s cannot be on %s", name_of(decoration), on_member ? "a struct's member" : opcode_name(target->op));
        if (kind == SpvDecorationCoherent || kind == SpvDecorationVolatile)
            REQUIRE(v, decoration, !declares(v, SpvCapabilityVulkanMemoryModel), "bad-memory-model",
                    "the Vulkan memory model replaces %s with operands on each access", name_of(decoration));
        if (on_member)
            continue;
        REQUIRE(v, decoration, !(targets[kind] & ONCE && seen >> kind & 1), "conflicting-decorations",
                "its target already has a %s", name_of(decoration));
        seen |= (uint64_t)1 << kind;
        if (whole == ON_VARIABLE)
            check_on_variable(v, decoration, target);
        if (kind == SpvDecorationBuiltIn) {
            bool is_size = decoration_value(decoration) == SpvBuiltInWorkgroupSize;
            v->has_workgroup_size |= is_size;
            REQUIRE(v, decoration, whole == ON_VARIABLE || is_size, "bad-built-in",
                    "the only built-in that is a constant is WorkgroupSize");
            if (v->vulkan && is_size)
                REQUIRE(v, decoration, whole == ON_CONSTANT && is_numeric(target->type, SpvOpTypeInt, 32, 3),
                        "bad-built-in", "WorkgroupSize must be a constant vector of three 32-bit integers");
        }
    }
    REQUIRE(v, target, !has_both(seen, SpvDecorationBlock, SpvDecorationBufferBlock), "conflicting-decorations",
            "it is both a Block and a BufferBlock");
    REQUIRE(v, target, !has_both(seen, SpvDecorationRestrict, SpvDecorationAliased), "conflicting-decorations",
            "it is both Restrict and Aliased");
    if (v->vulkan)
        REQUIRE(v, target, !has_both(seen, SpvDecorationBuiltIn, SpvDecorationLocation), "conflicting-decorations",
                "a built-in cannot have a Location");
}
