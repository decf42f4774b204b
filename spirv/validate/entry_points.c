/* Each entry point against all that it can call: the stage of each instruction, and the variables that it must list. */
#include "spirv/validate/validator.h"

#include <string.h>

uint32_t entry_stage(const Inst *entry)
{
    uint32_t model = literal(entry, 0);
    if (model <= SpvExecutionModelKernel)
        return 1U << model;
    if (model >= SpvExecutionModelRayGenerationKHR && model <= SpvExecutionModelCallableKHR)
        return (uint32_t)STAGE_RAY_GENERATION << (model - SpvExecutionModelRayGenerationKHR);
    if (model == SpvExecutionModelTaskNV || model == SpvExecutionModelTaskEXT)
        return STAGE_TASK;
    return model == SpvExecutionModelMeshNV || model == SpvExecutionModelMeshEXT ? STAGE_MESH : STAGES_ALL;
}

const char *entry_model_name(const Inst *entry)
{
    return operand_name(SpvOpEntryPoint, 0, literal(entry, 0));
}

void limit_stages(Validator *v, const Inst *inst, uint32_t stages)
{
    FunctionFacts *function = v->function;
    if (STAGES_ALL & ~stages & ~function->excluded_stages)
        vec_push(v->scratch, function->limits, (StageLimit){inst, stages, false});
    function->excluded_stages |= ~stages;
}

void note_derivatives(Validator *v, const Inst *inst)
{
    if (!v->function->takes_derivatives)
        vec_push(v->scratch, v->function->limits, (StageLimit){inst, STAGE_FRAGMENT | STAGES_WORKGROUP, true});
    v->function->takes_derivatives = true;
}

static uint32_t stages_with_storage(const Validator *v, uint32_t storage)
{
    switch (storage) {
    case SpvStorageClassWorkgroup:
        return v->vulkan ? STAGES_WORKGROUP : STAGES_ALL;
    case SpvStorageClassOutput:
        return v->vulkan ? STAGES_ALL & ~(STAGE_COMPUTE | STAGES_RAY) : STAGES_ALL;
    case SpvStorageClassRayPayloadKHR:
        return STAGES_TRACING;
    case SpvStorageClassIncomingRayPayloadKHR:
        return STAGE_ANY_HIT | STAGE_CLOSEST_HIT | STAGE_MISS;
    case SpvStorageClassHitAttributeKHR:
        return STAGES_HIT;
    case SpvStorageClassCallableDataKHR:
        return STAGES_TRACING | STAGE_CALLABLE;
    case SpvStorageClassIncomingCallableDataKHR:
        return STAGE_CALLABLE;
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return STAGE_TASK | STAGE_MESH;
    default:
        return STAGES_ALL;
    }
}

typedef struct Search {
    Validator *v;
    const Inst *entry;
    IdMap listed; /* from a variable to the last entry point that lists it */
    const Inst *push_constants;
} Search;

static void check_used_variable(Search *search, const Inst *variable)
{
    const Validator *v = search->v;
    uint32_t storage = storage_class(variable);
    v->facts[variable->id] = (void *)search->entry;
    bool must_be_listed = v->module->version >= SPIRV_VERSION(1, 4) || storage == SpvStorageClassInput ||
                          storage == SpvStorageClassOutput;
    REQUIRE(v, variable, !must_be_listed || map_get(&search->listed, variable) == search->entry, "bad-interface",
            "the entry point at word %u uses this %s variable, and must list it", search->entry->word_offset,
            class_name(storage));
    REQUIRE(v, variable, stages_with_storage(v, storage) & entry_stage(search->entry), "wrong-stage",
            "a %s shader cannot use %s memory", entry_model_name(search->entry), class_name(storage));
    if (!v->vulkan || variable->op != SpvOpVariable)
        return;
    if (storage == SpvStorageClassPushConstant) {
        REQUIRE(v, variable,
                !search->push_constants || search->push_constants == variable ||
                    declares_extension(v, "SPV_NV_push_constant_bank"),
                "bad-interface", "an entry point can use only one block of push constants");
        search->push_constants = variable;
    } else if (storage == SpvStorageClassUniform || storage == SpvStorageClassUniformConstant ||
               storage == SpvStorageClassStorageBuffer) {
        REQUIRE(v, variable,
                (find_decoration(variable, SpvDecorationBinding) &&
                 find_decoration(variable, SpvDecorationDescriptorSet)) ||
                    find_decoration(variable, SpvDecorationBuiltIn) || v->options.is_relaxed,
                "missing-decoration", "in Vulkan, a resource needs a DescriptorSet and a Binding");
    }
}

static void check_reached(Search *search, const FunctionFacts *function)
{
    const Validator *v = search->v;
    uint32_t stage = entry_stage(search->entry);
    const FunctionFacts *root = v->facts[arg(search->entry, 1)->id];
    for (uint32_t i = 0; i < function->limits.count; i++) {
        const StageLimit *limit = &function->limits.items[i];
        REQUIRE(v, limit->inst, limit->stages & stage, "wrong-stage", "a %s shader cannot run it%s",
                entry_model_name(search->entry), limit->takes_derivatives ? ", since it takes derivatives" : "");
        if (limit->takes_derivatives && stage == STAGE_COMPUTE && !v->options.is_relaxed)
            REQUIRE(v, limit->inst,
                    has_mode(root, SpvExecutionModeDerivativeGroupQuadsNV) ||
                        has_mode(root, SpvExecutionModeDerivativeGroupLinearNV),
                    "wrong-stage", "it takes derivatives, for which a compute shader needs a DerivativeGroup mode");
    }
    for_each(const Inst, variable, function->globals)
        check_used_variable(search, variable);
}

static void search_calls(Search *search)
{
    typedef struct Visit {
        FunctionFacts *function;
        uint32_t next_call;
    } Visit;
    const Validator *v = search->v;
    VEC(Visit) stack = {0};
    FunctionFacts *entered = v->facts[arg(search->entry, 1)->id];
    while (entered || stack.count) {
        if (entered) {
            entered->reached_from = search->entry;
            entered->is_open = true;
            check_reached(search, entered);
            vec_push(v->scratch, stack, (Visit){entered, 0});
            entered = NULL;
        }
        Visit *top = &vec_last(stack);
        if (top->next_call == top->function->calls.count) {
            vec_pop(stack).function->is_open = false;
            continue;
        }
        const Inst *call = top->function->calls.items[top->next_call++];
        FunctionFacts *callee = v->facts[arg(call, 0)->id];
        REQUIRE(v, call, !callee->is_entry_point, "bad-entry-point", "an entry point cannot be called");
        REQUIRE(v, call, !callee->is_open || !v->vulkan, "recursion", "Vulkan does not allow recursion");
        if (callee->reached_from != search->entry)
            entered = callee;
    }
}

static void check_header(Search *search)
{
    const Validator *v = search->v;
    const Inst *entry = search->entry;
    const Inst *function = arg(entry, 1);
    REQUIRE(v, entry, function->type->op == SpvOpTypeVoid, "bad-entry-point", "its function must return void");
    REQUIRE(v, entry, entry_stage(entry) & STAGE_KERNEL || arg(function, 1)->count == 1, "bad-entry-point",
            "its function cannot have parameters");
    bool lists_all = v->module->version >= SPIRV_VERSION(1, 4);
    for (uint32_t i = 2; i < entry->count; i++) {
        const Inst *variable = arg(entry, i);
        if (!variable)
            continue;
        uint32_t storage = storage_class(variable);
        REQUIRE(v, entry, lists_all || storage == SpvStorageClassInput || storage == SpvStorageClassOutput,
                "bad-interface", "before SPIR-V 1.4 it lists only inputs and outputs, not the %s variable at word %u",
                class_name(storage), variable->word_offset);
        REQUIRE(v, entry, !lists_all || map_get(&search->listed, variable) != entry, "bad-interface",
                "it lists the variable at word %u twice", variable->word_offset);
        map_set(v->scratch, &search->listed, variable, (void *)entry);
    }
}

static const char *entry_name(const Validator *v, const Inst *entry)
{
    enum {
        NAME_WORD = 3
    };
    return (const char *)(v->input->words + entry->word_offset + NAME_WORD);
}

static void check_names_differ(const Validator *v)
{
    const Insts *entries = &v->module->entry_points;
    Table names = {0};
    for (uint32_t i = 0; i < entries->count; i++) {
        const Inst *entry = entries->items[i];
        Probe probe = table_probe(hash_text(entry_name(v, entry)));
        for (uint32_t place; (place = table_next(&names, &probe));) {
            const Inst *other = entries->items[place - 1];
            REQUIRE(v, entry,
                    literal(other, 0) != literal(entry, 0) || strcmp(entry_name(v, other), entry_name(v, entry)) != 0,
                    "bad-entry-point", "the one at word %u has the same name and stage", other->word_offset);
        }
        table_add(v->scratch, &names, probe.hash, i + 1);
    }
}

void check_entry_points(Validator *v)
{
    for_each(Inst, entry, v->module->entry_points)
        ((FunctionFacts *)v->facts[arg(entry, 1)->id])->is_entry_point = true;
    for_each(Inst, mode, v->module->execution_modes) {
        FunctionFacts *function = v->facts[arg(mode, 0)->id];
        REQUIRE(v, mode, function->is_entry_point, "bad-execution-mode", "its function is not an entry point");
        vec_push(v->scratch, function->modes, mode);
    }
    if (v->module->entry_points.count > 1)
        check_names_differ(v);
    Search search = {.v = v};
    for_each(Inst, entry, v->module->entry_points) {
        search.entry = entry;
        search.push_constants = NULL;
        check_header(&search);
        check_execution_modes(v, entry);
        search_calls(&search);
        if (v->vulkan)
            check_interface(v, entry);
    }
}
