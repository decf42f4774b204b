/* A shader starts with every freedom and a kernel with none. Entry points may share functions, so what one of them
 * forbids is forbidden in the whole module. */
#include "opt/fold/float_rules.h"

/* From SPV_KHR_float_controls2, which the oldest supported headers lack. */
enum {
    MODE_FAST_MATH_DEFAULT = 6028,
    FAST_MATH_CONTRACT = 0x10000,
    FAST_MATH_REASSOCIATE = 0x20000,
    FAST_MATH_TRANSFORM = 0x40000,
};

enum {
    WIDTH_COUNT = 3,
    SPECIAL_VALUE_FREEDOMS = FLOAT_NO_NAN | FLOAT_NO_INFINITY | FLOAT_NO_SIGNED_ZERO,
};

static int index_of_width(uint32_t width)
{
    return width == 16 ? 0 : width == 32 ? 1 : width == 64 ? 2 : -1;
}

int float_rules_index(const Inst *scalar_type)
{
    return scalar_type->op == SpvOpTypeFloat && scalar_type->count == 1 ? index_of_width(scalar_width(scalar_type))
                                                                        : -1;
}

static uint32_t freedoms_of_flags(uint32_t flags)
{
    if (flags & SpvFPFastMathModeFastMask)
        return FLOAT_ALL_FREEDOMS;
    return (flags & SpvFPFastMathModeNotNaNMask ? FLOAT_NO_NAN : 0) |
           (flags & SpvFPFastMathModeNotInfMask ? FLOAT_NO_INFINITY : 0) |
           (flags & SpvFPFastMathModeNSZMask ? FLOAT_NO_SIGNED_ZERO : 0) |
           (flags & SpvFPFastMathModeAllowRecipMask ? FLOAT_RECIPROCAL : 0) |
           (flags & FAST_MATH_CONTRACT ? FLOAT_CONTRACT : 0) | (flags & FAST_MATH_REASSOCIATE ? FLOAT_REASSOCIATE : 0) |
           (flags & FAST_MATH_TRANSFORM ? FLOAT_TRANSFORM : 0);
}

static bool mentions_invariant(const Inst *inst)
{
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        if (decoration_kind(decoration) == SpvDecorationInvariant)
            return true;
    }
    return false;
}

/* The decoration goes on the variable, or on a member of its block. */
static bool has_invariant_output(const Module *module)
{
    for_each_global(global, module) {
        if (!is_variable(global) || storage_class(global) != SpvStorageClassOutput)
            continue;
        const Inst *type = pointee_type(global);
        while (type && type->op == SpvOpTypeArray)
            type = arg(type, 0);
        if (mentions_invariant(global) || (type && mentions_invariant(type)))
            return true;
    }
    return false;
}

static void restrict_all_widths(FloatRules *rules, uint32_t allowed)
{
    for (int i = 0; i < WIDTH_COUNT; i++)
        rules->freedoms[i] &= allowed;
}

static bool is_fast_math_default(const Inst *inst)
{
    return (inst->op == SpvOpExecutionMode || inst->op == SpvOpExecutionModeId) &&
           literal(inst, 1) == MODE_FAST_MATH_DEFAULT;
}

/* Once an entry point has a default for one type, a type without one has no flags. */
static void apply_fast_math_defaults(FloatRules *rules, const Inst *entry)
{
    uint32_t freedoms[WIDTH_COUNT] = {0};
    for_each_use(use, entry) {
        const Inst *mode = use->user;
        if (!is_fast_math_default(mode))
            continue;
        int index = mode->count == 4 && arg(mode, 2) && arg(mode, 3) ? float_rules_index(arg(mode, 2)) : -1;
        uint32_t flags;
        if (index >= 0 && constant_index(arg(mode, 3), &flags))
            freedoms[index] = freedoms_of_flags(flags);
    }
    for (int i = 0; i < WIDTH_COUNT; i++)
        rules->freedoms[i] &= freedoms[i];
}

static void apply_width_mode(FloatRules *rules, const Inst *mode)
{
    int index = mode->count == 3 && !arg(mode, 2) ? index_of_width(literal(mode, 2)) : -1;
    if (index < 0)
        return;
    switch (literal(mode, 1)) {
    case SpvExecutionModeSignedZeroInfNanPreserve:
        rules->freedoms[index] &= ~SPECIAL_VALUE_FREEDOMS;
        break;
    case SpvExecutionModeDenormFlushToZero:
        rules->keeps_denormals[index] = false;
        break;
    case SpvExecutionModeRoundingModeRTZ:
    case SpvExecutionModeRoundingModeRTPINTEL:
    case SpvExecutionModeRoundingModeRTNINTEL:
        rules->rounds_to_nearest[index] = false;
        break;
    default:
        break;
    }
}

FloatRules float_rules(const Pass *pass)
{
    const Module *module = pass->module;
    FloatRules rules = {.is_strict = pass->options->strict_float || has_invariant_output(module)};
    bool is_free = !rules.is_strict && !ir_enables_capability(module, SpvCapabilityKernel);
    for (int i = 0; i < WIDTH_COUNT; i++) {
        rules.freedoms[i] = is_free ? FLOAT_ALL_FREEDOMS : 0;
        rules.rounds_to_nearest[i] = true;
        rules.keeps_denormals[i] = true;
    }
    for_each(Inst, mode, module->execution_modes) {
        if (literal(mode, 1) == SpvExecutionModeContractionOff)
            restrict_all_widths(&rules, SPECIAL_VALUE_FREEDOMS);
        else if (is_fast_math_default(mode))
            apply_fast_math_defaults(&rules, arg(mode, 0));
        else
            apply_width_mode(&rules, mode);
    }
    return rules;
}

/* What the module allows for a value's type, which is everything if that holds no floats. */
static uint32_t freedoms_of_type(const FloatRules *rules, Inst *type)
{
    type = component_type(type->op == SpvOpTypeMatrix ? arg(type, 0) : type);
    if (type->op != SpvOpTypeFloat)
        return FLOAT_ALL_FREEDOMS;
    int index = float_rules_index(type);
    return index < 0 ? 0 : rules->freedoms[index];
}

uint32_t float_freedoms(const FloatRules *rules, const Inst *inst)
{
    if (rules->is_strict || find_decoration(inst, SpvDecorationNoContraction))
        return 0;
    const Inst *flags = find_decoration(inst, SpvDecorationFPFastMathMode);
    if (flags)
        return freedoms_of_flags(decoration_value(flags));

    /* Comparisons and conversions answer to the width of their operand too. */
    uint32_t freedoms = inst->type ? freedoms_of_type(rules, inst->type) : FLOAT_ALL_FREEDOMS;
    uint32_t first = inst->op == SpvOpExtInst ? 2 : 0;
    if (first < inst->count && arg(inst, first) && arg(inst, first)->type)
        freedoms &= freedoms_of_type(rules, arg(inst, first)->type);
    return freedoms;
}
