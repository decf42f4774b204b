/* Removes the capabilities that no real code needs any more, and the extensions that only they needed.
 *
 * The grammar says which capabilities enable each opcode and enumerant, but many are also demanded by rules in prose.
 * Only those in the table below are ever removed: for them the grammar, and the widths of the types, tell the whole
 * story. */
#include "opt/edit/edit.h"
#include "opt/reports/remarks.h"
#include "spirv/ir/enumerants.h"

static const struct {
    uint32_t capability;
    const char *extension; /* if it brings nothing but this capability */
} trimmable[] = {
    {SpvCapabilityFloat16, NULL},
    {SpvCapabilityFloat64, NULL},
    {SpvCapabilityInt8, NULL},
    {SpvCapabilityInt16, NULL},
    {SpvCapabilityInt64, NULL},
    {SpvCapabilityImageQuery, NULL},
    {SpvCapabilityDerivativeControl, NULL},
    {SpvCapabilityInterpolationFunction, NULL},
    {SpvCapabilityMinLod, NULL},
    {SpvCapabilitySparseResidency, NULL},
    {SpvCapabilityDrawParameters, NULL},
    {SpvCapabilityGroupNonUniform, NULL},
    {SpvCapabilityGroupNonUniformVote, NULL},
    {SpvCapabilityGroupNonUniformArithmetic, NULL},
    {SpvCapabilityGroupNonUniformBallot, NULL},
    {SpvCapabilityGroupNonUniformShuffle, NULL},
    {SpvCapabilityGroupNonUniformShuffleRelative, NULL},
    {SpvCapabilityGroupNonUniformClustered, NULL},
    {SpvCapabilityGroupNonUniformQuad, NULL},
    {SpvCapabilityShaderClockKHR, "SPV_KHR_shader_clock"},
    {SpvCapabilityDemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation"},
};

typedef struct Survey {
    Pass *pass;
    bool needed[COUNT_OF(trimmable)];
    bool *is_met; /* by id, for types and constants */
    Insts pending;
} Survey;

/* COUNT_OF(trimmable) if it has none. */
static size_t row_of(uint32_t capability)
{
    size_t row = 0;
    while (row < COUNT_OF(trimmable) && trimmable[row].capability != capability)
        row++;
    return row;
}

static void need(Survey *survey, uint32_t capability)
{
    size_t row = row_of(capability);
    if (row < COUNT_OF(trimmable))
        survey->needed[row] = true;
}

static void need_any_of(Survey *survey, const Requirement *requirement)
{
    uint32_t count;
    const uint32_t *capabilities = required_capabilities(requirement, &count);
    for (uint32_t i = 0; i < count; i++)
        need(survey, capabilities[i]);
}

static void note_enumerant(void *survey, const Inst *inst, const Enumeration *enumeration, uint32_t value)
{
    (void)inst;
    need_any_of(survey, enumerant_requirement(enumeration, value));
}

static void meet(Survey *survey, Inst *inst)
{
    if (!inst || !(inst->flags & INST_SHARED) || survey->is_met[inst->id])
        return;
    survey->is_met[inst->id] = true;
    vec_push(survey->pass->scratch, survey->pending, inst);
}

static void note_inst(Survey *survey, const Inst *inst)
{
    meet(survey, inst->type);
    for (const Inst *part = inst; part; part = part == inst ? inst->decorations : part->next) {
        need_any_of(survey, opcode_requirement(part->op));
        visit_enumerants(part, note_enumerant, survey);
        for_each_operand(operand, part)
            meet(survey, operand->def);
    }
    if (inst->op == SpvOpTypeInt || inst->op == SpvOpTypeFloat)
        need(survey, width_capability(inst));
}

static void note_list(Survey *survey, InstList list)
{
    for_each_in_list(inst, list)
        note_inst(survey, inst);
}

static void note_module(Survey *survey, const Module *module)
{
    const Insts arrays[] = {module->modes, module->entry_points, module->execution_modes, module->trailers};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        for_each(Inst, inst, arrays[i])
            note_inst(survey, inst);
    }
    note_list(survey, module->globals);
    for_each_function(function, module) {
        note_inst(survey, &function->def);
        note_list(survey, function->variables);
        for_each_block(block, function) {
            note_list(survey, block->phis);
            note_list(survey, block->body);
        }
    }
    while (survey->pending.count)
        note_inst(survey, vec_pop(survey->pending));
}

static bool is_spare(const Survey *survey, uint32_t capability)
{
    size_t row = row_of(capability);
    return row < COUNT_OF(trimmable) && !survey->needed[row];
}

/* A capability may also be there for the sake of another that it implies. */
static bool can_remove(const Survey *survey, uint32_t capability)
{
    if (!is_spare(survey, capability))
        return false;
    uint32_t count;
    const uint32_t *implied = required_capabilities(enumerant_requirement(grammar_capabilities(), capability), &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!ir_has_capability(survey->pass->module, implied[i]) && !is_spare(survey, implied[i]))
            return false;
    }
    return true;
}

static void run(Pass *pass)
{
    Module *module = pass->module;
    Words declared = module->capabilities;
    Survey survey = {.pass = pass};
    bool has_candidate = false;
    for (uint32_t i = 0; i < declared.count; i++)
        has_candidate |= is_spare(&survey, declared.items[i]);
    /* A library's capabilities also speak for the code that it will be linked with. */
    if (!has_candidate || ir_has_capability(module, SpvCapabilityLinkage))
        return;
    survey.is_met = NEW_ARRAY(pass->scratch, bool, module->insts.count);
    note_module(&survey, module);
    Words kept = {0};
    for (uint32_t i = 0; i < declared.count; i++) {
        if (!can_remove(&survey, declared.items[i]) || !pass_step(pass)) {
            vec_push(module->arena, kept, declared.items[i]);
            continue;
        }
        remark_done(pass, NULL, "capability-removed", "capability %s removed: nothing needs it",
                    enumerant_name(grammar_capabilities(), declared.items[i]));
        const char *extension = trimmable[row_of(declared.items[i])].extension;
        if (extension)
            edit_remove_extension(pass, extension);
    }
    edit_set_capabilities(pass, kept);
}

const PassInfo pass_trim_capabilities = {
    .name = "trim-capabilities",
    .summary = "Remove capabilities that nothing needs any more",
    .run = run,
};
