/* Rules that move a componentwise operation across the instructions that build or take apart its vectors. */
#include "opt/analysis/componentwise.h"

#include "opt/edit/edit.h"
#include "opt/fold/constant.h"
#include "opt/rules/lanes.h"

enum {
    MOST_VALUES = 3,
    MOST_OPERANDS = 2 + MOST_VALUES,
    MOST_CHOICES = 8,
};

static bool can_be_rearranged(const Module *module, Inst *type)
{
    return is_number_type(type) && !is_storage_only(module, type);
}

static bool is_movable(const Simplifier *simplifier, const Inst *inst)
{
    if (!is_componentwise(inst) || inst->count > first_value(inst) + MOST_VALUES || !has_plain_meaning(inst))
        return false;
    for (uint32_t i = first_value(inst); i < inst->count; i++) {
        if (!can_be_rearranged(simplifier->module, arg(inst, i)->type))
            return false;
    }
    return can_be_rearranged(simplifier->module, inst->type);
}

static Args copy_operands(Arg *args, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->count; i++)
        args[i] = operand_as_arg(&inst->operands[i]);
    return (Args){args, inst->count};
}

static uint32_t scalar_opcode(const Inst *inst)
{
    return inst->op == SpvOpVectorTimesScalar ? SpvOpFMul : inst->op;
}

/* Like `model`, with all its decorations, but on other operands. */
static Inst *add_like(Simplifier *simplifier, Inst *position, const Inst *model, uint32_t op, Inst *type, Args args)
{
    Inst *inst = add_helper(simplifier, position, op, type, args);
    edit_decorate_like(simplifier->pass, inst, model);
    return inst;
}

/* An operation on splats is done once, and its result spread. */
static bool compute_before_splat(Simplifier *simplifier, Inst *inst)
{
    if (!is_movable(simplifier, inst) || inst->type->op != SpvOpTypeVector)
        return false;
    Arg items[MOST_OPERANDS];
    Args args = copy_operands(items, inst);
    SmallSet kept = {0};
    for (uint32_t i = first_value(inst); i < inst->count; i++) {
        if (items[i].def->type->op == SpvOpTypeVector)
            items[i].def = splat_scalar(simplifier->module, items[i].def);
        if (!items[i].def)
            return false;
        set_add(&kept, items[i].def);
    }
    SmallSet freed;
    if (find_freed(inst, &kept, &freed) < 2 || !pass_step(simplifier->pass))
        return false;
    Inst *scalar = add_like(simplifier, inst, inst, scalar_opcode(inst), component_type(inst->type), args);
    Arg copies[MOST_LANES];
    for (uint32_t i = 0; i < component_count(inst->type); i++)
        copies[i] = ID(scalar);
    Args parts = {copies, component_count(inst->type)};
    Inst *splat = edit_insert(simplifier->pass, inst, SpvOpCompositeConstruct, inst->type, parts);
    edit_inherit_decoration(simplifier->pass, splat, inst, SpvDecorationRelaxedPrecision);
    look_at(simplifier, splat);
    commit_value(simplifier, inst, splat);
    return true;
}

static bool chooses_among_constants(const Inst *inst)
{
    if ((inst->op != SpvOpPhi && inst->op != SpvOpSelect) || inst->count > MOST_CHOICES || !has_one_use(inst) ||
        holds_variable(inst))
        return false;
    for (uint32_t i = inst->op == SpvOpSelect; i < inst->count; i++) {
        if (!is_constant(arg(inst, i)))
            return false;
    }
    return true;
}

/* An operation on constants and on a choice among constants is a choice among its results. */
static bool fold_into_choice(Simplifier *simplifier, Inst *inst)
{
    if (!is_movable(simplifier, inst))
        return false;
    uint32_t place = first_value(inst);
    while (place + 1 < inst->count && is_constant(arg(inst, place)))
        place++;
    const Inst *choice = arg(inst, place);
    if (!chooses_among_constants(choice))
        return false;
    bool is_select = choice->op == SpvOpSelect;
    if (is_select && component_count(choice->type) != component_count(inst->type))
        return false;
    Arg items[MOST_OPERANDS];
    Args args = copy_operands(items, inst);
    Arg results[MOST_CHOICES] = {ID(arg(choice, 0))};
    for (uint32_t i = is_select; i < choice->count; i++) {
        items[place] = ID(arg(choice, i));
        results[i] = ID(fold_constant(simplifier->pass, &simplifier->floats, inst->op, inst->type, args, inst));
        if (!results[i].def)
            return false;
    }
    if (is_select)
        return replace_with_new(simplifier, inst, SpvOpSelect, (Args){results, choice->count});
    if (!pass_step(simplifier->pass))
        return false;
    Inst *phi = edit_add_phi(simplifier->pass, choice->block, inst->type);
    edit_inherit_decoration(simplifier->pass, phi, inst, SpvDecorationRelaxedPrecision);
    for (uint32_t i = 0; i < phi->count; i++)
        edit_set_operand(simplifier->pass, &phi->operands[i], results[i].def);
    look_at(simplifier, phi);
    commit_value(simplifier, inst, phi);
    return true;
}

/* One component of an operation on vectors, where that is all that is wanted and the operands have it at hand. */
static bool compute_one_component(Simplifier *simplifier, Inst *extract)
{
    const Inst *whole = arg(extract, 0);
    if (!has_one_use(whole) || whole->block != extract->block || !is_movable(simplifier, whole))
        return false;
    Lane lanes[MOST_OPERANDS];
    SmallSet kept = {0};
    uint32_t cost = 1;
    for (uint32_t i = first_value(whole); i < whole->count; i++) {
        lanes[i] = trace_lane(simplifier->module, arg(whole, i), literal(extract, 1), NULL);
        if (!lanes[i].scalar && !lanes[i].vector)
            return false;
        cost += !lanes[i].scalar;
        set_add(&kept, lanes[i].scalar ? lanes[i].scalar : lanes[i].vector);
    }
    SmallSet freed;
    if (find_freed(extract, &kept, &freed) <= cost || !pass_step(simplifier->pass))
        return false;
    Arg items[MOST_OPERANDS];
    Args args = copy_operands(items, whole);
    for (uint32_t i = first_value(whole); i < whole->count; i++) {
        items[i] = ID(lanes[i].scalar);
        if (!lanes[i].scalar)
            items[i].def = add_helper(simplifier, extract, SpvOpCompositeExtract, component_type(arg(whole, i)->type),
                                      ARGS(ID(lanes[i].vector), LITERAL(lanes[i].index)));
    }
    commit_value(simplifier, extract, add_like(simplifier, extract, whole, scalar_opcode(whole), extract->type, args));
    return true;
}

/* One operation on vectors in place of `root`. Each operand is the scalar in `args`, or else is made by its recipe. */
typedef struct VectorOperation {
    const Inst *model;
    uint32_t op;
    Arg args[MOST_OPERANDS];
    VectorRecipe plans[MOST_OPERANDS];
} VectorOperation;

static VectorRecipe *begin_operand(Simplifier *simplifier, VectorOperation *operation, uint32_t index, const Inst *root)
{
    Inst *component = component_type(arg(operation->model, index)->type);
    operation->args[index].def = NULL;
    operation->plans[index].type = type_vector(simplifier->module, component, component_count(root->type));
    return &operation->plans[index];
}

static bool replace_if_smaller(Simplifier *simplifier, Inst *root, VectorOperation *operation)
{
    const Inst *model = operation->model;
    SmallSet kept = {0};
    uint32_t cost = 1;
    for (uint32_t i = first_value(model); i < model->count; i++) {
        if (operation->args[i].def) {
            set_add(&kept, operation->args[i].def);
            continue;
        }
        choose_assembly(simplifier, &operation->plans[i], root);
        cost += operation->plans[i].cost;
        set_add_all(&kept, &operation->plans[i].kept);
    }
    SmallSet freed;
    if (kept.count == SMALL_SET_SIZE || find_freed(root, &kept, &freed) <= cost || !pass_step(simplifier->pass))
        return false;
    for (uint32_t i = first_value(model); i < model->count; i++) {
        if (!operation->args[i].def)
            operation->args[i].def = assemble(simplifier, &operation->plans[i], root, false);
    }
    Args args = {operation->args, model->count};
    commit_value(simplifier, root, add_like(simplifier, root, model, operation->op, root->type, args));
    return true;
}

/* A swizzle of an operation's result moves to its operands, if they absorb it. */
static bool swizzle_operands(Simplifier *simplifier, Inst *shuffle)
{
    const Inst *whole = arg(shuffle, 0);
    const Operand *uses = whole->uses;
    bool is_only_user = arg(shuffle, 1) == whole && uses && !uses->next_use->next_use;
    if (!is_only_user || whole->block != shuffle->block || !is_movable(simplifier, whole) ||
        is_relaxed(whole) != is_relaxed(shuffle) || !is_number_type(shuffle->type))
        return false;
    VectorOperation operation;
    operation.model = whole;
    operation.op = whole->op;
    copy_operands(operation.args, whole);
    for (uint32_t i = first_value(whole); i < whole->count; i++) {
        if (arg(whole, i)->type->op != SpvOpTypeVector)
            continue;
        VectorRecipe *recipe = begin_operand(simplifier, &operation, i, shuffle);
        for (uint32_t lane = 0; lane < component_count(shuffle->type); lane++) {
            uint32_t index = literal(shuffle, 2 + lane) % component_count(whole->type);
            recipe->lanes[lane] = trace_lane(simplifier->module, arg(whole, i), index, NULL);
        }
    }
    return replace_if_smaller(simplifier, shuffle, &operation);
}

static bool is_same_operation(const Inst *a, const Inst *b)
{
    if (rule_key(a) != rule_key(b) || a->count != b->count || a->block != b->block || !same_decorations(a, b))
        return false;
    for (uint32_t i = first_value(a); i < a->count; i++) {
        if (arg(a, i)->type != arg(b, i)->type)
            return false;
    }
    return true;
}

static bool share_operand(const Inst *construct, uint32_t index)
{
    for_each_operand(part, construct) {
        if (arg(part->def, index) != arg(arg(construct, 0), index))
            return false;
    }
    return true;
}

/* A vector of like operations on scalars is one operation on vectors. */
static bool vectorize(Simplifier *simplifier, Inst *construct)
{
    if (construct->type->op != SpvOpTypeVector || construct->count != component_count(construct->type) ||
        !is_number_type(construct->type))
        return false;
    const Inst *model = arg(construct, 0);
    if (model->block != construct->block || !is_movable(simplifier, model) ||
        is_relaxed(model) != is_relaxed(construct))
        return false;
    for_each_operand(part, construct) {
        if (!has_one_use(part->def) || !is_same_operation(part->def, model))
            return false;
    }
    VectorOperation operation;
    operation.model = model;
    operation.op = model->op;
    copy_operands(operation.args, model);
    uint32_t scalar_place = MOST_OPERANDS;
    if (model->op == SpvOpFMul)
        scalar_place = share_operand(construct, 1) ? 1 : share_operand(construct, 0) ? 0 : MOST_OPERANDS;
    bool scales = scalar_place != MOST_OPERANDS;
    for (uint32_t i = first_value(model); i < model->count; i++) {
        if (i == scalar_place)
            continue;
        VectorRecipe *recipe = begin_operand(simplifier, &operation, scales ? 0 : i, construct);
        for (uint32_t lane = 0; lane < construct->count; lane++)
            recipe->lanes[lane] = trace_lane(simplifier->module, arg(arg(construct, lane), i), 0, NULL);
    }
    if (scales) {
        operation.op = SpvOpVectorTimesScalar;
        operation.args[1] = ID(arg(model, scalar_place));
    }
    return replace_if_smaller(simplifier, construct, &operation);
}

const Rule componentwise_rules[] = {
    REWRITE_USER(SpvOpCompositeConstruct, compute_before_splat),
    REWRITE_USER(SpvOpPhi, fold_into_choice),
    REWRITE_USER(SpvOpSelect, fold_into_choice),
    REWRITE(SpvOpCompositeExtract, compute_one_component),
    REWRITE(SpvOpVectorShuffle, swizzle_operands),
    REWRITE(SpvOpCompositeConstruct, vectorize),
    {0},
};
