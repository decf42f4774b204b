/* Makes Volatile the built-ins that can change while an invocation runs, as Vulkan demands. A ray shader may resume in
 * another subgroup after a call, reporting a hit changes RayTmax, and demotion changes HelperInvocation.
 *
 * The Vulkan memory model has no Volatile decoration, so there each load says it. An entry point that shares the
 * variable and has no such need gets it too, which is harmless. */
#include "opt/analysis/qualifiers.h"
#include "opt/edit/conversions.h"
#include "opt/transforms/memory_operands.h"

static bool may_resume_elsewhere(uint32_t model)
{
    return model == SpvExecutionModelRayGenerationKHR || model == SpvExecutionModelClosestHitKHR ||
           model == SpvExecutionModelMissKHR || model == SpvExecutionModelIntersectionKHR ||
           model == SpvExecutionModelCallableKHR;
}

static bool changes_in(const Module *module, uint32_t built_in, uint32_t model)
{
    switch (built_in) {
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask:
        return may_resume_elsewhere(model);
    case SpvBuiltInRayTmaxKHR:
        return model == SpvExecutionModelIntersectionKHR;
    case SpvBuiltInHelperInvocation:
        return model == SpvExecutionModelFragment && module->version >= SPIRV_VERSION(1, 6);
    default:
        return false;
    }
}

static bool must_be_volatile(const Module *module, const Inst *variable)
{
    const Inst *built_in = find_decoration(variable, SpvDecorationBuiltIn);
    if (!built_in)
        return false;
    for_each_use(use, variable) {
        if (use->user->op == SpvOpEntryPoint && changes_in(module, decoration_value(built_in), literal(use->user, 0)))
            return true;
    }
    return false;
}

static void mark_reads(Pass *pass, const Qualifiers *qualifiers, Block *block)
{
    const AddedOperands is_volatile = {.bits = SpvMemoryAccessVolatileMask};
    for_each_inst(inst, block) {
        if (inst->op == SpvOpLoad && qualifiers_of(qualifiers, arg(inst, 0)) &&
            !(inst->count > 1 && literal(inst, 1) & is_volatile.bits) && pass_step(pass))
            add_memory_operands(pass, inst, 1, is_volatile);
        else if (inst->op == SpvOpCopyMemory && qualifiers_of(qualifiers, arg(inst, 1)) && pass_step(pass))
            add_copy_operands(pass, inst, (AddedOperands){0}, is_volatile);
    }
}

static void run(Pass *pass)
{
    Module *module = pass->module;
    Qualifiers qualifiers = {.arena = pass->scratch};
    bool has_reads_to_mark = false;
    for_each_global(global, module) {
        if (!must_be_volatile(module, global))
            continue;
        if (has_memory_model(module, SpvMemoryModelVulkan)) {
            qualifiers_add(&qualifiers, global, QUALIFIER_VOLATILE);
            has_reads_to_mark = true;
        } else if (!find_decoration(global, SpvDecorationVolatile) && pass_step(pass)) {
            edit_make_volatile(pass, global);
        }
    }
    if (!has_reads_to_mark)
        return;
    for_each_defined_function(function, module) {
        for_each_block(block, function)
            mark_reads(pass, &qualifiers, block);
    }
}

const PassInfo pass_spread_volatile_semantics = {
    .name = "spread-volatile-semantics",
    .summary = "Make Volatile the built-ins that can change while an invocation runs",
    .run = run,
    .is_essential = true,
};
