/* Scopes, memory semantics, the pointers of atomics, and the memory operands of loads and stores. */
#include "spirv/validate/validator.h"

/* Returns whether the value is known. */
static bool constant_operand(const Validator *v, const Inst *inst, uint32_t index, const char *code, const char *what,
                             uint32_t *value)
{
    REQUIRE(v, inst, is_numeric(value_type(v, inst, index), SpvOpTypeInt, 32, 1), code, "%s must be a 32-bit integer",
            what);
    const Inst *operand = arg(inst, index);
    if (declares(v, SpvCapabilityShader) && !is_constant(operand)) {
        REQUIRE(v, inst, opcode_traits(operand->op) & TRAIT_SPEC_CONSTANT, code, "in a shader, %s must be a constant",
                what);
        /* Specializing is what makes such a module legal, so it may be optimized. */
        REQUIRE(v, inst, v->options.is_relaxed || declares(v, SpvCapabilityCooperativeMatrixNV), code,
                "in a shader, %s cannot be a spec constant", what);
    }
    uint64_t bits = 0;
    bool is_known = constant_bits(operand, &bits);
    *value = (uint32_t)bits;
    return is_known;
}

static bool scope_at(const Validator *v, const Inst *inst, uint32_t index, uint32_t *scope)
{
    if (!constant_operand(v, inst, index, "bad-scope", "a scope", scope))
        return false;
    REQUIRE(v, inst, *scope <= SpvScopeShaderCallKHR, "bad-scope", "%u is not a scope", *scope);
    return true;
}

void check_execution_scope(Validator *v, const Inst *inst, uint32_t index)
{
    uint32_t scope;
    bool is_barrier = inst->op == SpvOpControlBarrier;
    if (is_barrier && v->module->version < SPIRV_VERSION(1, 3))
        limit_stages(v, inst, STAGES_WORKGROUP | STAGE_CONTROL | STAGE_KERNEL);
    if (!scope_at(v, inst, index, &scope) || scope == SpvScopeSubgroup || (is_barrier && !v->vulkan))
        return;
    REQUIRE(v, inst, scope == SpvScopeWorkgroup && (is_barrier || !v->vulkan), "bad-scope",
            "its execution scope must be Subgroup%s", is_barrier || !v->vulkan ? " or Workgroup" : "");
    if (v->vulkan)
        limit_stages(v, inst, STAGES_WORKGROUP | STAGE_CONTROL);
}

void check_memory_scope(Validator *v, const Inst *inst, uint32_t index)
{
    uint32_t scope;
    if (!scope_at(v, inst, index, &scope))
        return;
    if (scope == SpvScopeQueueFamily)
        require_capability(v, inst, SpvCapabilityVulkanMemoryModel, "the QueueFamily scope");
    if (scope == SpvScopeDevice && declares(v, SpvCapabilityVulkanMemoryModel))
        require_capability(v, inst, SpvCapabilityVulkanMemoryModelDeviceScope, "the Device scope");
    if (!v->vulkan)
        return;
    REQUIRE(v, inst, scope != SpvScopeCrossDevice, "bad-scope", "Vulkan has no CrossDevice scope");
    if (scope == SpvScopeWorkgroup)
        limit_stages(v, inst, STAGES_WORKGROUP | STAGE_CONTROL);
    else if (scope == SpvScopeShaderCallKHR)
        limit_stages(v, inst, STAGES_RAY);
}

void check_semantics(const Validator *v, const Inst *inst, uint32_t index)
{
    enum {
        ACQUIRE = SpvMemorySemanticsAcquireMask,
        RELEASE = SpvMemorySemanticsReleaseMask,
        BOTH = SpvMemorySemanticsAcquireReleaseMask,
        ORDERS = ACQUIRE | RELEASE | BOTH | SpvMemorySemanticsSequentiallyConsistentMask,
        MEMORIES = SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsWorkgroupMemoryMask |
                   SpvMemorySemanticsImageMemoryMask | SpvMemorySemanticsOutputMemoryMask,
        OF_VULKAN_MODEL = SpvMemorySemanticsOutputMemoryMask | SpvMemorySemanticsMakeAvailableMask |
                          SpvMemorySemanticsMakeVisibleMask | SpvMemorySemanticsVolatileMask,
    };
    uint32_t bits;
    if (!constant_operand(v, inst, index, "bad-semantics", "memory semantics", &bits))
        return;
    uint32_t order = bits & ORDERS;
    REQUIRE(v, inst, !(order & (order - 1)), "bad-semantics", "its semantics have more than one memory order");
    if (bits & OF_VULKAN_MODEL)
        require_capability(v, inst, SpvCapabilityVulkanMemoryModel, "a bit of its semantics");
    if (!v->vulkan)
        return;
    REQUIRE(v, inst, inst->op != SpvOpAtomicLoad || !(order & (RELEASE | BOTH)), "bad-semantics",
            "a load cannot release");
    REQUIRE(v, inst, inst->op != SpvOpAtomicStore || !(order & (ACQUIRE | BOTH)), "bad-semantics",
            "a store cannot acquire");
    REQUIRE(v, inst, (!order && inst->op != SpvOpMemoryBarrier) || (order && bits & MEMORIES), "bad-semantics",
            "in Vulkan, its semantics need both a memory order and a kind of memory");
}

void check_atomic_pointer(const Validator *v, const Inst *inst)
{
    REQUIRE(v, inst, is_pointer_type(value_type(v, inst, 0)), "type-mismatch", "its first operand must be a pointer");
    const Inst *type = inst->type ? inst->type : value_type(v, inst, 3);
    const Inst *pointee = pointee_type(arg(inst, 0));
    REQUIRE(v, inst, !pointee || pointee == type, "type-mismatch", "its pointer points to %s, and its value is %s",
            describe_type(v, pointee), describe_type(v, type));
    if (is_numeric(type, SpvOpTypeInt, 64, 1) && storage_class(arg(inst, 0)) != SpvStorageClassImage)
        require_capability(v, inst, SpvCapabilityInt64Atomics, "a 64-bit atomic");
    uint32_t storage = storage_class(arg(inst, 0));
    bool is_unshared = storage == SpvStorageClassInput || storage == SpvStorageClassOutput ||
                       storage == SpvStorageClassPrivate || storage == SpvStorageClassPushConstant ||
                       storage == SpvStorageClassUniformConstant ||
                       (storage == SpvStorageClassFunction && declares(v, SpvCapabilityShader));
    REQUIRE(v, inst, !is_unshared || v->options.is_relaxed, "bad-atomic", "%s memory has no atomic operations",
            class_name(storage));
}

void check_memory_operands(Validator *v, const Inst *inst, uint32_t first)
{
    uint32_t at = first;
    uint32_t mask = at < inst->count ? literal(inst, at++) : 0;
    if (mask & SpvMemoryAccessAlignedMask) {
        uint32_t alignment = literal(inst, at++);
        REQUIRE(v, inst, alignment && !(alignment & (alignment - 1)), "bad-memory-operand",
                "its alignment, %u, is not a power of two", alignment);
    } else {
        REQUIRE(v, inst, storage_class(arg(inst, 0)) != SpvStorageClassPhysicalStorageBuffer, "bad-memory-operand",
                "an access through a buffer address needs the Aligned operand");
    }
    uint32_t visibility = mask & (SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask);
    if (!visibility)
        return;
    uint32_t fitting =
        inst->op == SpvOpLoad ? SpvMemoryAccessMakePointerVisibleMask : SpvMemoryAccessMakePointerAvailableMask;
    REQUIRE(v, inst, visibility == fitting && mask & SpvMemoryAccessNonPrivatePointerMask, "bad-memory-operand",
            "MakePointerVisible is for loads and MakePointerAvailable for stores, each with NonPrivatePointer");
    check_memory_scope(v, inst, at);
}
