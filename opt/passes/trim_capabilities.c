/* Removes the capabilities that no real code needs any more, and the extensions that only they needed.
 *
 * The grammar says which capabilities enable each opcode and enumerant, but many are also demanded by rules in prose.
 * Only those in the table below are ever removed: for them the grammar, the widths of the types and the formats of the
 * images tell the whole story. */
#include "opt/edit/edit.h"
#include "opt/reports/remarks.h"
#include "spirv/ir/enumerants.h"

enum {
    CAPABILITY_QUAD_CONTROL = 5087, /* which the oldest supported headers do not name */
    IMAGE_DIM = 1,                  /* the operands of OpTypeImage */
    IMAGE_FORMAT = 6,
};

static const struct {
    uint32_t capability;
    bool is_last_resort; /* where the grammar lists several, this one stays only if no other does */
} trimmable[] = {
    {SpvCapabilityFloat16, false},
    {SpvCapabilityFloat64, false},
    {SpvCapabilityInt8, false},
    {SpvCapabilityInt16, false},
    {SpvCapabilityInt64, false},
    {SpvCapabilityImageQuery, false},
    {SpvCapabilityImageGatherExtended, false},
    {SpvCapabilityStorageImageReadWithoutFormat, false},
    {SpvCapabilityStorageImageWriteWithoutFormat, false},
    {SpvCapabilityDerivativeControl, false},
    {SpvCapabilityInterpolationFunction, false},
    {SpvCapabilityMinLod, false},
    {SpvCapabilitySparseResidency, false},
    {SpvCapabilityDrawParameters, false},
    {SpvCapabilityGroupNonUniform, false},
    {SpvCapabilityGroupNonUniformVote, false},
    {SpvCapabilityGroupNonUniformArithmetic, false},
    {SpvCapabilityGroupNonUniformBallot, false},
    {SpvCapabilityGroupNonUniformShuffle, false},
    {SpvCapabilityGroupNonUniformShuffleRelative, false},
    {SpvCapabilityGroupNonUniformClustered, false},
    {SpvCapabilityGroupNonUniformQuad, false},
    {CAPABILITY_QUAD_CONTROL, false},
    {SpvCapabilityShaderClockKHR, false},
    {SpvCapabilityDemoteToHelperInvocation, false},
    {SpvCapabilityComputeDerivativeGroupQuadsNV, false},
    {SpvCapabilityComputeDerivativeGroupLinearNV, false},
    {SpvCapabilityGroupNonUniformPartitionedNV, true},
    {SpvCapabilityFragmentShaderPixelInterlockEXT, true},
    {SpvCapabilityFragmentShaderSampleInterlockEXT, true},
    {SpvCapabilityFragmentShaderShadingRateInterlockEXT, true},
    {SpvCapabilityRayQueryKHR, true},
    {SpvCapabilityRayTracingKHR, true},
};

typedef struct Survey {
    Pass *pass;
    bool needed[COUNT_OF(trimmable)];
    bool *is_met; /* by id, for types and constants */
    Insts pending;
    VEC(const Requirement *) choices; /* those that list several capabilities */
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
    for (uint32_t i = 0; i < count; i++) {
        size_t row = row_of(capabilities[i]);
        if (row < COUNT_OF(trimmable) && count > 1 && trimmable[row].is_last_resort)
            vec_push(survey->pass->scratch, survey->choices, requirement);
        else if (row < COUNT_OF(trimmable))
            survey->needed[row] = true;
    }
}

/* What the specification demands of an image instruction in prose. */
static void note_image_access(Survey *survey, const Inst *inst)
{
    bool reads = inst->op == SpvOpImageRead || inst->op == SpvOpImageSparseRead;
    const Inst *image = reads || inst->op == SpvOpImageWrite ? arg(inst, 0)->type : NULL;
    if (image && image->op == SpvOpTypeImage && literal(image, IMAGE_FORMAT) == SpvImageFormatUnknown &&
        literal(image, IMAGE_DIM) != SpvDimSubpassData)
        need(survey, reads ? SpvCapabilityStorageImageReadWithoutFormat : SpvCapabilityStorageImageWriteWithoutFormat);
}

static void note_enumerant(void *survey, const Inst *inst, const Enumeration *enumeration, uint32_t value)
{
    (void)inst;
    if (value == SpvImageOperandsOffsetsMask && strcmp(enumeration_name(enumeration), "ImageOperands") == 0)
        need(survey, SpvCapabilityImageGatherExtended);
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
    note_image_access(survey, inst);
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

static void settle_choice(Survey *survey, const Requirement *requirement)
{
    uint32_t count;
    const uint32_t *capabilities = required_capabilities(requirement, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (ir_has_capability(survey->pass->module, capabilities[i]) && !is_spare(survey, capabilities[i]))
            return;
    }
    for (uint32_t i = 0; i < count; i++)
        need(survey, capabilities[i]);
}

static const Requirement *requirement_of(uint32_t capability)
{
    return enumerant_requirement(grammar_capabilities(), capability);
}

static bool provides_any(const char *extension, Words capabilities)
{
    for (uint32_t i = 0; i < capabilities.count; i++) {
        /* Nothing is known of what a newer capability needs. */
        if (!capability_is_known(capabilities.items[i]))
            return true;
        const char *name;
        for (uint32_t j = 0; (name = required_extension(requirement_of(capabilities.items[i]), j)); j++) {
            if (strcmp(name, extension) == 0)
                return true;
        }
    }
    return false;
}

/* DXC declares no Shader beside Geometry and the like, which imply it. */
static bool stays_enabled(const Survey *survey, uint32_t capability)
{
    const Words *declared = &survey->pass->module->capabilities;
    for (uint32_t i = 0; i < declared->count; i++) {
        if (!is_spare(survey, declared->items[i]) && capability_implies(declared->items[i], capability))
            return true;
    }
    return false;
}

/* A capability may also be there for the sake of another that it implies. */
static bool can_remove(const Survey *survey, uint32_t capability)
{
    if (!is_spare(survey, capability))
        return false;
    uint32_t count;
    const uint32_t *implied = required_capabilities(requirement_of(capability), &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!is_spare(survey, implied[i]) && !stays_enabled(survey, implied[i]))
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
    for_each(const Requirement, choice, survey.choices)
        settle_choice(&survey, choice);
    Words kept = {0};
    Words removed = {0};
    for (uint32_t i = 0; i < declared.count; i++) {
        if (!can_remove(&survey, declared.items[i]) || !pass_step(pass)) {
            vec_push(module->arena, kept, declared.items[i]);
            continue;
        }
        remark_done(pass, NULL, "capability-removed", "capability %s removed: nothing needs it",
                    enumerant_name(grammar_capabilities(), declared.items[i]));
        vec_push(pass->scratch, removed, declared.items[i]);
    }
    for (uint32_t i = 0; i < removed.count; i++) {
        const char *extension;
        for (uint32_t j = 0; (extension = required_extension(requirement_of(removed.items[i]), j)); j++) {
            if (!provides_any(extension, kept))
                edit_remove_extension(pass, extension);
        }
    }
    edit_set_capabilities(pass, kept);
}

const PassInfo pass_trim_capabilities = {
    .name = "trim-capabilities",
    .summary = "Remove capabilities that nothing needs any more",
    .run = run,
};
