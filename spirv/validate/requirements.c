/* Capabilities, extensions and versions: what the grammar says each opcode and enumerant needs. */
#include "spirv/ir/enumerants.h"
#include "spirv/validate/validator.h"

#include <string.h>

enum {
    OPCODE_ALLOWED = 1,
    OPCODE_WITHOUT_ENUMERANTS = 2,
};

bool declares_extension(const Validator *v, const char *name)
{
    /* The module's own list leaves out the extensions that only debug info may need. */
    const InputItem *item = v->input->items.items;
    for (; item->op == SpvOpCapability || item->op == SpvOpExtension || item->is_debug || item->op == SpvOpString;
         item++) {
        if (item->op == SpvOpExtension && strcmp(item->inst->text, name) == 0)
            return true;
    }
    return false;
}

/* Whether the version or an extension provides it. With neither in the grammar, a capability alone does. */
static bool is_available(const Validator *v, const Requirement *requirement)
{
    uint32_t minor = v->module->version >> 8 & 0xffU;
    if (minor >= requirement->first_minor_version)
        return minor <= requirement->last_minor_version;
    const char *extension;
    for (uint32_t i = 0; (extension = required_extension(requirement, i)); i++) {
        if (declares_extension(v, extension))
            return true;
    }
    /* Extensions adopt each other's numbers, so one that the grammar lacks may provide what another does. */
    if (required_extension(requirement, 0))
        return v->has_unknown_extension;
    return requirement->first_minor_version == NEVER_CORE;
}

static _Noreturn void reject_unavailable(const Validator *v, uint32_t offset, const Requirement *requirement,
                                         const char *kind, const char *name)
{
    Job *job = v->module->job;
    uint32_t minor = v->module->version >> 8 & 0xffU;
    const char *extension = required_extension(requirement, 0);
    if (minor > requirement->last_minor_version)
        job_fail(job, FAILURE_INVALID, "wrong-version", offset, "%s %s was removed after SPIR-V 1.%u", kind, name,
                 requirement->last_minor_version);
    if (extension)
        job_fail(job, FAILURE_INVALID, "missing-extension", offset, "%s %s needs OpExtension \"%s\"", kind, name,
                 extension);
    job_fail(job, FAILURE_INVALID, "wrong-version", offset, "%s %s needs SPIR-V 1.%u, and the module is 1.%u", kind,
             name, requirement->first_minor_version, minor);
}

/* If it does, gives the first capability that would do. */
static bool lacks_capability(const Validator *v, const Requirement *requirement, uint32_t *wanted)
{
    uint32_t count;
    const uint32_t *capabilities = required_capabilities(requirement, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (declares(v, capabilities[i]))
            return false;
    }
    *wanted = count ? capabilities[0] : 0;
    return count && !v->has_unknown_capability;
}

void require_capability(const Validator *v, const Inst *inst, uint32_t capability, const char *what)
{
    REQUIRE(v, inst, declares(v, capability) || v->has_unknown_capability, "missing-capability",
            "%s needs OpCapability %s", what, enumerant_name(grammar_capabilities(), capability));
}

static bool is_foreign_to_vulkan(uint32_t capability)
{
    return (capability >= SpvCapabilityAddresses && capability <= SpvCapabilityFloat16Buffer) ||
           (capability >= SpvCapabilityImageBasic && capability <= SpvCapabilityLiteralSampler &&
            capability != SpvCapabilityGroups) ||
           capability == SpvCapabilityAtomicStorage || capability == SpvCapabilityGenericPointer ||
           (capability >= SpvCapabilitySubgroupDispatch && capability <= SpvCapabilityPipeStorage);
}

static void check_capability(const Validator *v, const InputItem *item, uint32_t capability)
{
    const Requirement *requirement = enumerant_requirement(grammar_capabilities(), capability);
    const char *name = enumerant_name(grammar_capabilities(), capability);
    bool is_missing = !is_available(v, requirement);
    /* Slang declares these two in modules that are too old for them, and drivers take those. */
    bool is_tolerated = capability == SpvCapabilityShaderLayer || capability == SpvCapabilityShaderViewportIndex;
    if (is_missing && is_tolerated && v->options.is_relaxed)
        job_warn(v->module->job, "early-capability", item->offset, "the capability %s needs SPIR-V 1.%u", name,
                 requirement->first_minor_version);
    else if (is_missing)
        reject_unavailable(v, item->offset, requirement, "the capability", name);
    bool needs_vulkan_1_1 =
        capability >= SpvCapabilityGroupNonUniform && capability <= SpvCapabilityGroupNonUniformQuad;
    bool is_foreign = v->vulkan ? is_foreign_to_vulkan(capability) ||
                                      (needs_vulkan_1_1 && v->options.client_version < SPIRV_VERSION(1, 1))
                                : v->options.client == CLIENT_OPENCL && capability == SpvCapabilityShader;
    if (is_foreign)
        input_reject(v->input, item, "wrong-environment", "the target environment has no capability %s",
                     enumerant_name(grammar_capabilities(), capability));
}

void collect_capabilities(Validator *v)
{
    for_each(Inst, extension, v->module->extensions)
        v->has_unknown_extension |= !extension_is_known(extension->text);
    Words pending = {0};
    for (uint32_t i = 0; i < v->input->first_function; i++) {
        const InputItem *item = &v->input->items.items[i];
        if (item->op == SpvOpMemoryModel)
            break;
        if (item->op == SpvOpCapability && !capability_is_known(item_words(v->input, item)[1])) {
            v->has_unknown_capability = true;
        } else if (item->op == SpvOpCapability) {
            vec_push(v->scratch, pending, item_words(v->input, item)[1]);
            check_capability(v, item, vec_last(pending));
        }
    }
    while (pending.count) {
        uint32_t capability = vec_pop(pending);
        if (capability >= CAPABILITY_LIMIT || declares(v, capability))
            continue;
        v->capabilities[capability / 8] |= (uint8_t)(1U << capability % 8);
        uint32_t count;
        const uint32_t *implied =
            required_capabilities(enumerant_requirement(grammar_capabilities(), capability), &count);
        for (uint32_t i = 0; i < count; i++)
            vec_push(v->scratch, pending, implied[i]);
    }
}

/* Front ends declare all of gl_PerVertex whether or not they use it, and some extensions widen older enumerants. */
static bool is_excused(const Validator *v, const char *kind, uint32_t value)
{
    if (strcmp(kind, "BuiltIn") == 0)
        return value == SpvBuiltInPointSize || value == SpvBuiltInClipDistance || value == SpvBuiltInCullDistance;
    if (strcmp(kind, "GroupOperation") == 0)
        return value <= SpvGroupOperationExclusiveScan && declares_extension(v, "SPV_AMD_shader_ballot");
    return strcmp(kind, "FPRoundingMode") == 0;
}

static void check_enumerant(void *context, const Inst *inst, const Enumeration *enumeration, uint32_t value)
{
    const Validator *v = context;
    const Requirement *requirement = enumerant_requirement(enumeration, value);
    uint32_t wanted;
    bool lacks = lacks_capability(v, requirement, &wanted);
    if ((!lacks && is_available(v, requirement)) || is_excused(v, enumeration_name(enumeration), value))
        return;
    if (lacks)
        require_capability(v, inst, wanted, enumerant_name(enumeration, value));
    v->module->job->culprit = inst;
    reject_unavailable(v, inst->word_offset, requirement, enumeration_name(enumeration),
                       enumerant_name(enumeration, value));
}

static uint32_t check_opcode(const Validator *v, const Inst *inst)
{
    const Requirement *requirement = opcode_requirement(inst->op);
    uint32_t wanted;
    if (lacks_capability(v, requirement, &wanted) &&
        !(wanted == SpvCapabilityGroups && declares_extension(v, "SPV_AMD_shader_ballot")))
        require_capability(v, inst, wanted, "it");
    /* A capability has had its own version checked. */
    uint32_t capabilities;
    required_capabilities(requirement, &capabilities);
    if ((!capabilities || inst->op == SpvOpTerminateInvocation) && !is_available(v, requirement)) {
        v->module->job->culprit = inst;
        reject_unavailable(v, inst->word_offset, requirement, "the instruction", opcode_name(inst->op));
    }
    for (const OperandPattern *pattern = opcode_operands(inst->op); pattern->operand_class != OPERAND_END; pattern++) {
        if (pattern->operand_class == OPERAND_ENUM || pattern->operand_class == OPERAND_MASK)
            return OPCODE_ALLOWED;
    }
    return OPCODE_ALLOWED | OPCODE_WITHOUT_ENUMERANTS;
}

/* The commonest instructions with enumerants, in the forms that need nothing. */
static bool is_plain(const Inst *inst)
{
    switch (inst->op) {
    case SpvOpLoad:
        return inst->count == 1;
    case SpvOpStore:
        return inst->count == 2;
    case SpvOpVariable: /* its type has the same storage class */
        return true;
    case SpvOpTypePointer:
        return literal(inst, 0) == SpvStorageClassFunction;
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return !literal(inst, 0);
    default:
        return false;
    }
}

void check_requirements(Validator *v, const Inst *inst)
{
    uint32_t shift = inst->op % 4 * 2U;
    uint8_t *known = &v->opcodes[inst->op / 4];
    if (!(*known >> shift & OPCODE_ALLOWED))
        *known |= (uint8_t)(check_opcode(v, inst) << shift);
    if (!(*known >> shift & OPCODE_WITHOUT_ENUMERANTS) && !is_plain(inst))
        visit_enumerants(inst, check_enumerant, v);
}

void check_memory_model(const Validator *v)
{
    const Inst *inst = v->module->modes.items[0];
    uint32_t addressing = literal(inst, 0);
    uint32_t model = literal(inst, 1);
    bool is_physical = addressing == SpvAddressingModelPhysical32 || addressing == SpvAddressingModelPhysical64;
    REQUIRE(v, inst, model == SpvMemoryModelVulkan || !declares(v, SpvCapabilityVulkanMemoryModel), "bad-memory-model",
            "the VulkanMemoryModel capability needs the Vulkan memory model");
    REQUIRE(v, inst, !v->vulkan || !is_physical, "wrong-environment",
            "Vulkan needs Logical or PhysicalStorageBuffer64 addressing");
    REQUIRE(v, inst, v->options.client != CLIENT_OPENCL || (is_physical && model == SpvMemoryModelOpenCL),
            "wrong-environment", "OpenCL needs physical addressing and the OpenCL memory model");
}
