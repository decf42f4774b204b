#include "opt/rules/lanes.h"

#include <limits.h>

enum {
    LONGEST_TRACE = 64,
};

static bool step_back(Inst **value, uint32_t *index)
{
    const Inst *inst = *value;
    uint32_t first_count;
    switch (inst->op) {
    case SpvOpCompositeExtract:
        if (arg(inst, 0)->type->op != SpvOpTypeVector || !is_number_type(arg(inst, 0)->type))
            return false;
        *value = arg(inst, 0);
        *index = literal(inst, 1);
        return true;
    case SpvOpCompositeInsert:
        *value = arg(inst, literal(inst, 2) != *index);
        return true;
    case SpvOpVectorShuffle:
        if (!is_number_type(arg(inst, 0)->type) || !is_number_type(arg(inst, 1)->type))
            return false;
        first_count = component_count(arg(inst, 0)->type);
        *index = literal(inst, 2 + *index);
        *value = *index == UINT32_MAX ? NULL : arg(inst, *index >= first_count);
        *index -= *index >= first_count ? first_count : 0;
        return true;
    case SpvOpCompositeConstruct:
        for_each_operand(operand, inst) {
            if (!is_number_type(operand->def->type))
                return false;
            if (*index < component_count(operand->def->type)) {
                *value = operand->def;
                return true;
            }
            *index -= component_count(operand->def->type);
        }
        return false;
    default:
        return false;
    }
}

Lane trace_lane(Module *module, Inst *value, uint32_t index, const SmallSet *through)
{
    Lane lane = {0};
    Lane at_variable = {0}; /* only a constant is worth going behind a variable's value for */
    for (uint32_t steps = 0; value; steps++) {
        bool is_vector = value->type->op == SpvOpTypeVector;
        if (value->flags & INST_PLAIN) {
            value = is_vector ? constant_part(module, value, index) : value;
            return (Lane){.scalar = value->op == SpvOpUndef ? NULL : value};
        }
        lane = is_vector ? (Lane){lane.scalar, value, index} : (Lane){.scalar = value};
        bool has_variable = at_variable.scalar || at_variable.vector;
        if (steps && !has_variable && holds_variable(value))
            at_variable = lane;
        if (steps == LONGEST_TRACE || (through && !set_has(through, value)) || !step_back(&value, &index))
            return has_variable ? at_variable : lane;
    }
    return (Lane){0};
}

Inst *splat_scalar(Module *module, Inst *vector)
{
    if ((vector->op != SpvOpCompositeConstruct && !is_constant(vector)) || vector->type->op != SpvOpTypeVector)
        return NULL;
    if (vector->op == SpvOpConstantNull)
        return constant_part(module, vector, 0);
    for_each_operand(operand, vector) {
        if (operand->def != arg(vector, 0))
            return NULL;
    }
    return vector->count == component_count(vector->type) ? arg(vector, 0) : NULL;
}

/* Carries out a recipe, or without a position, only finds its cost. */
typedef struct Assembler {
    Simplifier *simplifier;
    VectorRecipe *recipe;
    uint32_t count;
    Inst *position;
    uint32_t final_step; /* the number of the instruction that replaces the position, or 0 */
} Assembler;

static bool is_undefined(const Lane *lane)
{
    return !lane->scalar && !lane->vector;
}

static bool is_constant_lane(const Lane *lane)
{
    return lane->scalar && is_constant(lane->scalar);
}

static Arg keep(Assembler *assembler, Inst *value)
{
    if (value && !(value->flags & INST_SHARED) && !set_has(&assembler->recipe->kept, value))
        set_add(&assembler->recipe->kept, value);
    return ID(value);
}

static Inst *emit(Assembler *assembler, uint32_t op, Inst *type, Args args)
{
    uint32_t step = ++assembler->recipe->cost;
    if (!assembler->position)
        return NULL;
    return step == assembler->final_step ? commit_new(assembler->simplifier, assembler->position, op, args)
                                         : add_helper(assembler->simplifier, assembler->position, op, type, args);
}

static Inst *as_scalar(Assembler *assembler, const Lane *lane)
{
    Inst *type = component_type(assembler->recipe->type);
    if (lane->scalar)
        return keep(assembler, lane->scalar).def;
    if (!lane->vector)
        return constant_undef(assembler->simplifier->module, type);
    return emit(assembler, SpvOpCompositeExtract, type, ARGS(keep(assembler, lane->vector), LITERAL(lane->index)));
}

/* The recipe's constants in their places, with `filler` in the others. */
static Inst *gather_constants(const Assembler *assembler, Inst *filler)
{
    Arg parts[MOST_LANES];
    for (uint32_t i = 0; i < assembler->count; i++) {
        const Lane *lane = &assembler->recipe->lanes[i];
        parts[i] = ID(is_constant_lane(lane) ? lane->scalar : filler);
    }
    return intern(assembler->simplifier->module, SpvOpConstantComposite, assembler->recipe->type,
                  (Args){parts, assembler->count});
}

static Inst *assemble_constant(const Assembler *assembler)
{
    Module *module = assembler->simplifier->module;
    Inst *type = assembler->recipe->type;
    for (uint32_t i = 0; i < assembler->count; i++) {
        if (assembler->recipe->lanes[i].scalar)
            return gather_constants(assembler, constant_undef(module, component_type(type)));
    }
    return constant_undef(module, type);
}

/* Whether the `count` lanes are all of `vector`, in order. */
static bool is_whole(const Lane *lanes, uint32_t count, const Inst *vector)
{
    for (uint32_t i = 0; i < count; i++) {
        if (lanes[i].vector && (lanes[i].vector != vector || lanes[i].index != i))
            return false;
    }
    return count == component_count(vector->type);
}

/* Lanes from neither source may get any component. */
static Inst *shuffle(Assembler *assembler, const Lane *lanes, uint32_t count, Inst *const *sources)
{
    Inst *second = sources[1] ? sources[1] : sources[0];
    Arg args[2 + MOST_LANES] = {keep(assembler, sources[0]), keep(assembler, second)};
    uint32_t first_count = component_count(sources[0]->type);
    for (uint32_t i = 0; i < count; i++) {
        bool is_second = sources[1] && lanes[i].vector == sources[1];
        args[2 + i] = LITERAL(is_second                       ? first_count + lanes[i].index
                              : lanes[i].vector == sources[0] ? lanes[i].index
                                                              : 0);
    }
    Inst *type = assembler->recipe->type;
    if (assembler->position && count != assembler->count)
        type = type_vector(assembler->simplifier->module, component_type(type), count);
    return emit(assembler, SpvOpVectorShuffle, type, (Args){args, 2 + count});
}

/* Notes the lane's vector as one of two sources, if there is room. */
static bool take_source(Inst **sources, const Lane *lane)
{
    if (!lane->vector)
        return false;
    Inst **source = &sources[sources[0] && sources[0] != lane->vector];
    if (!*source)
        *source = lane->vector;
    return *source == lane->vector;
}

static uint32_t whole_vector_at(const Lane *lanes, uint32_t available)
{
    uint32_t count = lanes->vector ? component_count(lanes->vector->type) : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == available || lanes[i].vector != lanes->vector || lanes[i].index != i)
            return 0;
    }
    return count;
}

static Inst *assemble_construct(Assembler *assembler)
{
    const VectorRecipe *recipe = assembler->recipe;
    Arg parts[MOST_LANES];
    uint32_t part_total = 0;
    for (uint32_t at = 0, run; at < assembler->count; at += run) {
        const Lane *lanes = &recipe->lanes[at];
        uint32_t available = assembler->count - at;
        run = whole_vector_at(lanes, available);
        if (run) {
            parts[part_total++] = keep(assembler, lanes->vector);
            continue;
        }
        /* Vectors of more than four components come only in some sizes. */
        Inst *sources[2] = {0};
        while (run < available && run < 4 && !(recipe->plan.keeps_scalars && lanes[run].scalar) &&
               !whole_vector_at(&lanes[run], available - run) && take_source(sources, &lanes[run]))
            run++;
        run = run ? run : 1;
        parts[part_total++] = ID(run == 1 ? as_scalar(assembler, lanes) : shuffle(assembler, lanes, run, sources));
    }
    return part_total == 1 ? parts[0].def
                           : emit(assembler, SpvOpCompositeConstruct, recipe->type, (Args){parts, part_total});
}

static Inst *assemble_shuffle(Assembler *assembler)
{
    const VectorRecipe *recipe = assembler->recipe;
    Lane lanes[MOST_LANES];
    Inst *sources[2] = {0};
    Inst *constants = NULL;
    for (uint32_t i = 0; i < assembler->count; i++) {
        lanes[i] = recipe->lanes[i];
        if (recipe->plan.shuffles_constants && is_constant_lane(&lanes[i])) {
            constants = constants ? constants : gather_constants(assembler, lanes[i].scalar);
            lanes[i] = (Lane){lanes[i].scalar, constants, i};
        }
        if (!take_source(sources, &lanes[i]))
            lanes[i].vector = NULL;
    }
    Inst *vector;
    if (!sources[0])
        vector = constant_undef(assembler->simplifier->module, recipe->type);
    else if (is_whole(lanes, assembler->count, sources[0]))
        vector = keep(assembler, sources[0]).def;
    else
        vector = shuffle(assembler, lanes, assembler->count, sources);
    for (uint32_t i = 0; i < assembler->count; i++) {
        if (lanes[i].vector || is_undefined(&recipe->lanes[i]))
            continue;
        Inst *scalar = as_scalar(assembler, &recipe->lanes[i]);
        vector = emit(assembler, SpvOpCompositeInsert, recipe->type, ARGS(ID(scalar), ID(vector), LITERAL(i)));
    }
    return vector;
}

static Inst *run_plan(Assembler *assembler)
{
    assembler->recipe->cost = assembler->recipe->kept.count = 0;
    switch (assembler->recipe->plan.assembly) {
    case ASSEMBLE_CONSTANT:
        return assemble_constant(assembler);
    case ASSEMBLE_CONSTRUCT:
        return assemble_construct(assembler);
    default:
        return assemble_shuffle(assembler);
    }
}

static void try_option(Simplifier *simplifier, VectorRecipe *recipe, AssemblyPlan option)
{
    recipe->plan = option;
    run_plan(&(Assembler){simplifier, recipe, component_count(recipe->type), NULL, 0});
}

int choose_assembly(Simplifier *simplifier, VectorRecipe *recipe, const Inst *root)
{
    uint32_t count = component_count(recipe->type);
    uint32_t constants = 0;
    uint32_t undefined = 0;
    uint32_t in_vectors = 0;
    uint32_t extracted = 0;
    for (const Lane *lane = recipe->lanes; lane != recipe->lanes + count; lane++) {
        constants += is_constant_lane(lane);
        undefined += is_undefined(lane);
        in_vectors += lane->vector != NULL;
        extracted += lane->vector && lane->scalar;
    }
    AssemblyPlan options[4];
    uint32_t option_count = 0;
    if (constants + undefined == count) {
        options[option_count++] = (AssemblyPlan){.assembly = ASSEMBLE_CONSTANT};
    } else {
        options[option_count++] = (AssemblyPlan){.assembly = ASSEMBLE_CONSTRUCT};
        if (in_vectors)
            options[option_count++] = (AssemblyPlan){.assembly = ASSEMBLE_SHUFFLE};
        if (in_vectors && constants)
            options[option_count++] = (AssemblyPlan){.assembly = ASSEMBLE_SHUFFLE, .shuffles_constants = true};
        if (extracted)
            options[option_count++] = (AssemblyPlan){.assembly = ASSEMBLE_CONSTRUCT, .keeps_scalars = true};
    }

    int best_saving = INT_MIN;
    uint32_t best = 0;
    uint32_t best_cost = 0;
    for (uint32_t i = 0; i < option_count; i++) {
        SmallSet freed;
        try_option(simplifier, recipe, options[i]);
        int saving = (int)find_freed(root, &recipe->kept, &freed) - (int)recipe->cost;
        if (saving > best_saving || (saving == best_saving && recipe->cost < best_cost)) {
            best_saving = saving;
            best_cost = recipe->cost;
            best = i;
        }
    }
    if (best != option_count - 1)
        try_option(simplifier, recipe, options[best]);
    return best_saving;
}

Inst *assemble(Simplifier *simplifier, VectorRecipe *recipe, Inst *position, bool replaces)
{
    Inst *vector = run_plan(
        &(Assembler){simplifier, recipe, component_count(recipe->type), position, replaces ? recipe->cost : 0});
    if (replaces && !recipe->cost)
        commit_value(simplifier, position, vector);
    return vector;
}
