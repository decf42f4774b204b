#include "opt/analysis/interface.h"

#include "opt/analysis/pointers.h"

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
