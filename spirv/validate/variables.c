/* What each storage class may hold, and how buffers must be laid out. */
#include "spirv/validate/validator.h"

static void check_explicit_layout(const Validator *v, const Inst *variable, const Inst *block)
{
    const TypeFacts *facts = type_facts(v, block);
    REQUIRE(v, variable, !(facts->holds & HOLDS_UNPLACED_MEMBER), "missing-decoration",
            "every member of its block, and of the structs inside, needs an Offset");
    REQUIRE(v, variable, !(facts->holds & HOLDS_UNSTRIDED_ARRAY) || facts->holds & HOLDS_HANDLE, "missing-decoration",
            "every array in its block needs an ArrayStride");
    REQUIRE(v, variable, !(facts->holds & HOLDS_UNSTRIDED_MATRIX), "missing-decoration",
            "every matrix in its block needs a MatrixStride, and RowMajor or ColMajor");
    if (facts->misplaced)
        ir_reject(v->module, facts->misplaced, "bad-block-layout",
                  "%s %u is misaligned or makes data overlap, even under the scalar block layout",
                  operand_name(SpvOpDecorate, 1, decoration_kind(facts->misplaced)),
                  decoration_value(facts->misplaced));
}

static void check_buffer(const Validator *v, const Inst *variable)
{
    uint32_t storage = storage_class(variable);
    const Inst *type = pointee_type(variable);
    const Inst *block = is_array_type(type) && storage != SpvStorageClassPushConstant ? arg(type, 0) : type;
    REQUIRE(v, variable, block->op == SpvOpTypeStruct, "bad-variable", "in Vulkan, %s memory holds a struct, not %s",
            class_name(storage), describe_type(v, block));
    REQUIRE(v, variable,
            find_decoration(block, SpvDecorationBlock) ||
                (storage == SpvStorageClassUniform && find_decoration(block, SpvDecorationBufferBlock)),
            "missing-decoration", "in Vulkan, the struct of a %s variable needs the Block decoration",
            class_name(storage));
    if (!v->options.is_relaxed && !v->options.takes_any_layout)
        check_explicit_layout(v, variable, block);
}

/* The IR does not tell a scalar's OpConstantNull from its 0, so this asks the input. */
static bool has_null_initializer(const Validator *v, const Inst *variable)
{
    enum {
        INITIALIZER_WORD = 4
    };
    return input_find(v->input, v->input->words[variable->word_offset + INITIALIZER_WORD])->op == SpvOpConstantNull;
}

static void check_vulkan_variable(const Validator *v, const Inst *variable)
{
    uint32_t storage = storage_class(variable);
    const Inst *type = pointee_type(variable);
    if (storage == SpvStorageClassUniformConstant) {
        const Inst *handle = is_array_type(type) ? arg(type, 0) : type;
        REQUIRE(v, variable, is_handle_type(handle) || handle->op > SpvOpTypePipe || v->options.is_relaxed,
                "bad-variable", "in Vulkan, UniformConstant holds images, samplers and the like: put %s in a block",
                describe_type(v, handle));
    }
    if (variable->count > 1)
        REQUIRE(v, variable,
                storage == SpvStorageClassOutput || storage == SpvStorageClassPrivate ||
                    storage == SpvStorageClassFunction ||
                    (storage == SpvStorageClassWorkgroup &&
                     (has_null_initializer(v, variable) || (v->options.is_relaxed && is_scalar_type(type)))),
                "bad-variable", "in Vulkan, a %s variable cannot have this initializer", class_name(storage));
    if (type->op == SpvOpTypeRuntimeArray)
        require_capability(v, variable, SpvCapabilityRuntimeDescriptorArray, "an array of descriptors without a size");
}

void check_variable(const Validator *v, const Inst *variable)
{
    if (variable->op != SpvOpVariable)
        return;
    uint32_t storage = storage_class(variable);
    const Inst *type = pointee_type(variable);
    uint32_t holds = type_facts(v, type)->holds;
    REQUIRE(v, variable, storage != SpvStorageClassGeneric && storage != SpvStorageClassPhysicalStorageBuffer,
            "bad-variable", "no variable can be in the %s storage class", class_name(storage));
    if (variable->count > 1) {
        REQUIRE(v, variable, arg(variable, 1)->op != SpvOpUndef && storage != SpvStorageClassInput, "bad-variable",
                "its initializer is OpUndef, or it is an input");
    }
    if (type->op == SpvOpTypePointer && literal(type, 0) != SpvStorageClassPhysicalStorageBuffer &&
        literal(v->module->modes.items[0], 0) == SpvAddressingModelLogical && !v->options.is_relaxed)
        require_capability(v, variable, SpvCapabilityVariablePointersStorageBuffer, "a variable that holds a pointer");
    switch (storage) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
        REQUIRE(v, variable, !(holds & HOLDS_BOOL), "bad-variable", "a bool has no layout in %s memory: use an integer",
                class_name(storage));
        if (v->vulkan)
            check_buffer(v, variable);
        break;
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        REQUIRE(v, variable,
                !(holds & HOLDS_BOOL) || holds & HOLDS_BUILT_IN || find_decoration(variable, SpvDecorationBuiltIn),
                "bad-variable", "only a built-in input or output can hold a bool: use an integer");
        break;
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
        REQUIRE(v, variable, !(holds & HOLDS_STORAGE_ONLY), "missing-capability",
                "8- and 16-bit numbers in %s memory need the Int8, Int16 or Float16 capability", class_name(storage));
        break;
    default:
        break;
    }
    if (v->vulkan)
        check_vulkan_variable(v, variable);
}
