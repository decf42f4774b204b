#include "opt/analysis/interface.h"

#include "opt/analysis/pointers.h"

enum {
    DEEPEST_TYPE = 16,
};

/* Listing one of these in a fragment shader's interface makes it run once for each sample. */
static bool forces_sample_shading(const Inst *variable)
{
    const Inst *built_in = find_decoration(variable, SpvDecorationBuiltIn);
    if (built_in &&
        (decoration_value(built_in) == SpvBuiltInSampleId || decoration_value(built_in) == SpvBuiltInSamplePosition))
        return true;
    return pointer_has_decoration(variable, SpvDecorationSample);
}

bool matters_unused(const Pass *pass, const Inst *global)
{
    if (find_decoration(global, SpvDecorationLinkageAttributes))
        return true;
    if (!is_variable(global))
        return find_decoration(global, SpvDecorationBuiltIn) ||
               (pass->options->preserve_spec_constants && find_decoration(global, SpvDecorationSpecId));
    if (pass->options->preserve_bindings && find_decoration(global, SpvDecorationBinding))
        return true;
    switch (storage_class(global)) {
    case SpvStorageClassInput:
        /* A passthrough input is what its geometry shader emits. */
        return forces_sample_shading(global) || pointer_has_decoration(global, SpvDecorationPassthroughNV);
    case SpvStorageClassWorkgroup:
        /* Blocks overlap each other, so one's initializer is the others' too. */
        return initializer_of(global) && ir_has_capability(pass->module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassPrivate:
        return false;
    default:
        /* Outputs and payloads are matched with other stages. */
        return true;
    }
}

/* A struct with a layout is one buffer, not a group of resources. */
bool is_resource_group(const Inst *type)
{
    if (type->op != SpvOpTypeStruct)
        return type->op == SpvOpTypeArray && part_count(type);
    return type->count && !find_decoration(type, SpvDecorationBlock) &&
           !find_decoration(type, SpvDecorationBufferBlock) && !find_member_decoration(type, 0, SpvDecorationOffset);
}

static uint64_t binding_count(const Inst *type, uint32_t depth) // NOLINT(misc-no-recursion): DEEPEST_TYPE bounds it
{
    if (!is_resource_group(type))
        return 1;
    uint64_t count = depth == DEEPEST_TYPE ? MOST_RESOURCE_PARTS + 1 : 0;
    if (type->op == SpvOpTypeArray && !count)
        count = part_count(type) * binding_count(arg(type, 0), depth + 1);
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count && count <= MOST_RESOURCE_PARTS; i++)
        count += binding_count(arg(type, i), depth + 1);
    return count <= MOST_RESOURCE_PARTS ? count : MOST_RESOURCE_PARTS + 1;
}

uint64_t resource_binding_count(const Inst *type)
{
    return binding_count(type, 0);
}

bool measure_resource_grid(Inst *type, ResourceGrid *grid)
{
    *grid = (ResourceGrid){.dimensions = type->op == SpvOpTypeRuntimeArray};
    uint64_t total = 1;
    for (type = grid->dimensions ? arg(type, 0) : type; type->op == SpvOpTypeArray; type = arg(type, 0)) {
        total *= part_count(type);
        if (!total || total > INT32_MAX || grid->dimensions == MOST_GRID_DIMENSIONS)
            return false;
        grid->lengths[grid->dimensions++] = part_count(type);
    }
    grid->total = grid->lengths[0] ? (uint32_t)total : 0;
    grid->element = type;
    return grid->dimensions > 1;
}
