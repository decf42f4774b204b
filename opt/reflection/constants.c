/* What spec constants come to by default, and the sizes that rest on them. */
#include "opt/fold/constant.h"
#include "opt/fold/float_format.h"
#include "opt/reflection/reflector.h"
#include "opt/transforms/spec_constants.h"

#include <math.h>

/* A pipeline may or may not have folded what no open spec constant affects. Both must give one answer. */
typedef struct Evaluated {
    Inst *simplest;   /* a plain constant unless it is open */
    Inst *value;      /* a plain constant, or NULL if it cannot be computed */
    uint32_t formula; /* of one that is open */
} Evaluated;

static Evaluated evaluated(const Reflector *reflector, Inst *constant)
{
    constant = current_value(constant);
    const Evaluated *known = map_get(&reflector->constants, constant);
    return known ? *known : (Evaluated){constant, is_constant(constant) ? constant : NULL, 0};
}

static uint32_t formula_of(Evaluated operand)
{
    uint64_t bits = 0;
    return constant_bits(operand.simplest, &bits) ? hash_mix(hash_mix(0, (uint32_t)bits), (uint32_t)(bits >> 32))
                                                  : operand.formula;
}

static Evaluated evaluate_operation(Reflector *reflector, Inst *spec)
{
    Module *module = reflector->module;
    bool is_operation = spec->op == SpvOpSpecConstantOp, is_open = false, is_known = true;
    ArgVec simplest = {0}, values = {0};
    uint32_t formula = is_operation ? literal(spec, 0) : spec->op;
    for (uint32_t i = is_operation; i < spec->count; i++) {
        Evaluated operand = arg(spec, i) ? evaluated(reflector, arg(spec, i)) : (Evaluated){0};
        is_open |= operand.simplest && !is_constant(operand.simplest);
        formula = hash_mix(formula, operand.simplest ? formula_of(operand) : literal(spec, i));
        is_known &= !operand.simplest || operand.value;
        vec_push(reflector->arena, simplest, operand.simplest ? ID(operand.simplest) : LITERAL(literal(spec, i)));
        vec_push(reflector->arena, values, operand.simplest ? ID(operand.value) : LITERAL(literal(spec, i)));
    }
    Inst *chosen = is_operation ? spec_fold_partly(module, literal(spec, 0), ARGS_OF(simplest)) : NULL;
    if (chosen && chosen->type == spec->type)
        return evaluated(reflector, chosen);

    static const Options defaults;
    Pass pass = {.module = module, .options = &defaults, .scratch = module->scratch};
    FloatRules rules = float_rules(&pass);
    Inst *value = NULL;
    if (is_known)
        value = is_operation ? fold_constant(&pass, &rules, literal(spec, 0), spec->type, ARGS_OF(values), spec)
                             : intern(module, SpvOpConstantComposite, spec->type, ARGS_OF(values));
    return (Evaluated){is_open || !value ? spec : value, value, formula};
}

/* The input declares each constant before its users, and no pass makes a spec constant. */
void evaluate_spec_constants(Reflector *reflector)
{
    for (uint32_t i = 0; i < reflector->input->first_function; i++) {
        Inst *spec = reflector->input->items.items[i].inst;
        Evaluated result;
        if (!spec || spec != current_value(spec))
            continue;
        if (is_scalar_spec_constant(spec)) {
            result.value = spec_default(reflector->module, spec);
            const Inst *id = find_decoration(spec, SpvDecorationSpecId);
            result.simplest = id ? spec : result.value;
            result.formula = id ? hash_mix(SpvDecorationSpecId, decoration_value(id)) : 0;
        } else if (spec->op == SpvOpSpecConstantOp || spec->op == SpvOpSpecConstantComposite) {
            result = evaluate_operation(reflector, spec);
        } else {
            continue;
        }
        map_set(reflector->arena, &reflector->constants, spec, arena_copy(reflector->arena, &result, sizeof result));
    }
}

ReflectedSize extent_of(const Reflector *reflector, Inst *constant)
{
    Evaluated known = evaluated(reflector, constant);
    const Inst *id = find_decoration(known.simplest, SpvDecorationSpecId);
    ReflectedSize extent = {.spec_id = id ? decoration_value(id) : NOT_GIVEN, .is_open = !is_constant(known.simplest)};
    extent.formula = extent.is_open ? known.formula : 0;
    uint64_t bits = 0;
    if (known.value && constant_bits(known.value, &bits))
        extent.value = bits < UINT32_MAX ? (uint32_t)bits : UINT32_MAX;
    return extent;
}

DefaultValue default_value_of(const Inst *spec)
{
    if (spec->op != SpvOpSpecConstant)
        return (DefaultValue){VALUE_BOOLEAN, .magnitude = spec->op == SpvOpSpecConstantTrue};
    const Inst *type = spec->type;
    uint32_t width = scalar_width(type);
    if (!width || width > 64 || !spec->count)
        return (DefaultValue){.kind = VALUE_NONE};
    uint64_t all = UINT64_MAX >> (64 - width);
    uint64_t bits = (literal(spec, 0) | (spec->count > 1 ? (uint64_t)literal(spec, 1) << 32 : 0)) & all;
    if (type->op == SpvOpTypeInt) {
        bool is_negative = literal(type, 1) && bits >> (width - 1);
        return (DefaultValue){VALUE_INTEGER, is_negative, .magnitude = is_negative ? (0 - bits) & all : bits};
    }
    double number = float_rules_index(type) >= 0 ? float_decode(width, bits) : NAN;
    return isfinite(number) ? (DefaultValue){VALUE_FLOAT, .number = number} : (DefaultValue){.kind = VALUE_NONE};
}

static const char *stage_name(uint32_t model)
{
    static const struct {
        uint32_t model;
        const char *name;
    } stages[] = {
        {SpvExecutionModelVertex, "vert"},
        {SpvExecutionModelTessellationControl, "tesc"},
        {SpvExecutionModelTessellationEvaluation, "tese"},
        {SpvExecutionModelGeometry, "geom"},
        {SpvExecutionModelFragment, "frag"},
        {SpvExecutionModelGLCompute, "comp"},
        {SpvExecutionModelKernel, "kernel"},
        {SpvExecutionModelTaskNV, "task"},
        {SpvExecutionModelMeshNV, "mesh"},
        {SpvExecutionModelTaskEXT, "task"},
        {SpvExecutionModelMeshEXT, "mesh"},
        {SpvExecutionModelRayGenerationKHR, "rgen"},
        {SpvExecutionModelIntersectionKHR, "rint"},
        {SpvExecutionModelAnyHitKHR, "rahit"},
        {SpvExecutionModelClosestHitKHR, "rchit"},
        {SpvExecutionModelMissKHR, "rmiss"},
        {SpvExecutionModelCallableKHR, "rcall"},
    };
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        if (stages[i].model == model)
            return stages[i].name;
    }
    return "unknown";
}

/* The constant that overrides every entry point's execution mode, or NULL. */
static Inst *workgroup_size_constant(const Module *module)
{
    for_each_global(global, module) {
        const Inst *built_in = is_variable(global) ? NULL : find_decoration(global, SpvDecorationBuiltIn);
        if (built_in && decoration_value(built_in) == SpvBuiltInWorkgroupSize && global->count == 3 &&
            (global->op == SpvOpConstantComposite || global->op == SpvOpSpecConstantComposite))
            return global;
    }
    return NULL;
}

static const char *entry_point_name(Reflector *reflector, const Inst *entry)
{
    enum {
        FIRST_NAME_OPERAND = 2,
    };
    Words words = {0};
    for (uint32_t i = FIRST_NAME_OPERAND; i < entry->count && !arg(entry, i); i++)
        vec_push(reflector->arena, words, literal(entry, i));
    vec_push(reflector->arena, words, 0);
    return (const char *)words.items;
}

const ReflectedEntryPoint *reflect_entry_points(Reflector *reflector)
{
    const Module *module = reflector->module;
    IdMap size_modes = {0};
    for_each(Inst, mode, module->execution_modes) {
        if (mode->count == 5 &&
            (literal(mode, 1) == SpvExecutionModeLocalSize || literal(mode, 1) == SpvExecutionModeLocalSizeId))
            map_set(reflector->arena, &size_modes, arg(mode, 0), mode);
    }
    const Inst *constant = workgroup_size_constant(module);
    ReflectedEntryPoint *entry_points = NEW_ARRAY(reflector->arena, ReflectedEntryPoint, module->entry_points.count);
    ReflectedEntryPoint *next = entry_points;
    for_each(Inst, entry, module->entry_points) {
        const Inst *mode = map_get(&size_modes, arg(entry, 1));
        bool is_overridden = constant && (mode || literal(entry, 0) == SpvExecutionModelGLCompute);
        *next = (ReflectedEntryPoint){entry_point_name(reflector, entry), stage_name(literal(entry, 0)),
                                      .has_workgroup_size = mode || is_overridden};
        for (uint32_t i = 0; next->has_workgroup_size && i < 3; i++) {
            const Operand *side = is_overridden ? &constant->operands[i] : &mode->operands[2 + i];
            next->workgroup_size[i] =
                side->def ? extent_of(reflector, side->def) : (ReflectedSize){side->literal, .spec_id = NOT_GIVEN};
        }
        next++;
    }
    return entry_points;
}
