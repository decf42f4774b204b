/* Rules that move the components of vectors. A construct, insert or shuffle is taken apart into lanes, and put together
 * again if that can be done with fewer instructions. */
#include "opt/rules/lanes.h"

static int plan_rebuilding(Simplifier *simplifier, VectorRecipe *recipe, Inst *root, const SmallSet *through)
{
    recipe->type = root->type;
    for (uint32_t i = 0; i < component_count(root->type); i++)
        recipe->lanes[i] = trace_lane(simplifier->module, root, i, through);
    return choose_assembly(simplifier, recipe, root);
}

/* An instruction with several users goes away only after each has learnt to do without it. */
static bool drops_an_operand(const VectorRecipe *recipe, const Inst *root)
{
    for_each_operand(operand, root) {
        if (operand->def && operand->def->block && !set_has(&recipe->kept, operand->def))
            return true;
    }
    return false;
}

static bool moves_components(const Inst *inst)
{
    return inst->op >= SpvOpVectorShuffle && inst->op <= SpvOpCompositeInsert;
}

static bool can_improve(const Inst *root)
{
    for_each_operand(operand, root) {
        const Inst *def = operand->def;
        if (def && (moves_components(def) || (def->flags & INST_PLAIN && def->type->op == SpvOpTypeVector)))
            return true;
    }
    return root->op == SpvOpVectorShuffle || root->count == 1;
}

static bool rebuild_vector(Simplifier *simplifier, Inst *root)
{
    if (root->type->op != SpvOpTypeVector || !is_number_type(root->type) || !can_improve(root))
        return false;
    /* The end of a chain of inserts sees the whole of it. */
    if (has_one_use(root) && root->uses->user->op == SpvOpCompositeInsert && root->uses->user->type == root->type &&
        postpone(simplifier, root))
        return true;

    VectorRecipe deep;
    VectorRecipe shallow;
    VectorRecipe *recipe = &deep;
    SmallSet freed;
    int saving = plan_rebuilding(simplifier, &deep, root, NULL);
    /* Going all the way back can scatter lanes that some vector on the way has together. */
    if (deep.cost > 1 && find_freed(root, &(SmallSet){0}, &freed) != 1) {
        int shallow_saving = plan_rebuilding(simplifier, &shallow, root, &freed);
        if (shallow_saving > saving) {
            saving = shallow_saving;
            recipe = &shallow;
        }
    }
    bool pays = saving > 0 || (saving == 0 && recipe->cost == 1 && drops_an_operand(recipe, root));
    if (!pays || !pass_step(simplifier->pass))
        return false;
    assemble(simplifier, recipe, root, true);
    return true;
}

static bool fix_extracted_index(Simplifier *simplifier, Inst *extract)
{
    uint32_t index;
    Inst *vector = arg(extract, 0);
    Inst *scalar = splat_scalar(simplifier->module, vector);
    if (scalar)
        return replace_with_value(simplifier, extract, scalar);
    if (vector->op == SpvOpVectorInsertDynamic && arg(vector, 2) == arg(extract, 1))
        return replace_with_value(simplifier, extract, arg(vector, 1));
    return constant_index(arg(extract, 1), &index) && index < part_count(vector->type) &&
           replace_with_new(simplifier, extract, SpvOpCompositeExtract, ARGS(ID(vector), LITERAL(index)));
}

static bool fix_inserted_index(Simplifier *simplifier, Inst *insert)
{
    uint32_t index;
    return constant_index(arg(insert, 2), &index) && index < part_count(insert->type) &&
           replace_with_new(simplifier, insert, SpvOpCompositeInsert,
                            ARGS(ID(arg(insert, 1)), ID(arg(insert, 0)), LITERAL(index)));
}

static bool select_by_scalar(Simplifier *simplifier, Inst *select)
{
    Inst *condition = splat_scalar(simplifier->module, arg(select, 0));
    return condition && simplifier->module->version >= SPIRV_VERSION(1, 4) &&
           replace_with_new(simplifier, select, SpvOpSelect,
                            ARGS(ID(condition), ID(arg(select, 1)), ID(arg(select, 2))));
}

static bool select_by_shuffle(Simplifier *simplifier, Inst *select)
{
    const Inst *condition = arg(select, 0);
    if (condition->op != SpvOpConstantComposite || !is_constant(condition) || !is_number_type(select->type))
        return false;
    Arg args[2 + MOST_LANES] = {ID(arg(select, 1)), ID(arg(select, 2))};
    for (uint32_t i = 0; i < condition->count; i++)
        args[2 + i] = LITERAL(arg(condition, i)->op == SpvOpConstantTrue ? i : condition->count + i);
    return replace_with_new(simplifier, select, SpvOpVectorShuffle, (Args){args, 2 + condition->count});
}

static bool multiply_by_scalar(Simplifier *simplifier, Inst *product)
{
    for (uint32_t side = 0; side < 2; side++) {
        Inst *scalar = is_constant(arg(product, side)) ? NULL : splat_scalar(simplifier->module, arg(product, side));
        if (scalar)
            return replace_with_new(simplifier, product, SpvOpVectorTimesScalar,
                                    ARGS(ID(arg(product, !side)), ID(scalar)));
    }
    return false;
}

static bool reduce_splat(Simplifier *simplifier, Inst *test)
{
    Inst *scalar = splat_scalar(simplifier->module, arg(test, 0));
    return scalar && scalar->type == test->type && replace_with_value(simplifier, test, scalar);
}

/* A dot product with a unit vector picks one component. */
static bool project_on_axis(Simplifier *simplifier, Inst *dot)
{
    const uint32_t needed = FLOAT_NO_NAN | FLOAT_NO_INFINITY | FLOAT_NO_SIGNED_ZERO;
    uint32_t side = arg(dot, 1)->op == SpvOpConstantComposite;
    const Inst *axis = arg(dot, side);
    if (axis->op != SpvOpConstantComposite || !is_number_type(axis->type) || axis->type != arg(dot, !side)->type ||
        component_type(axis->type) != dot->type || (float_freedoms(&simplifier->floats, dot) & needed) != needed)
        return false;
    uint32_t zeros = 0;
    uint32_t index = 0;
    for (uint32_t i = 0; i < axis->count; i++) {
        if (is_number(arg(axis, i), 0))
            zeros++;
        else
            index = i;
    }
    return zeros == axis->count - 1 && is_number(arg(axis, index), 1) &&
           replace_with_new(simplifier, dot, SpvOpCompositeExtract, ARGS(ID(arg(dot, !side)), LITERAL(index)));
}

const Rule vector_rules[] = {
    REWRITE(SpvOpCompositeConstruct, rebuild_vector),
    REWRITE(SpvOpCompositeInsert, rebuild_vector),
    REWRITE(SpvOpVectorShuffle, rebuild_vector),
    REWRITE(SpvOpVectorExtractDynamic, fix_extracted_index),
    REWRITE(SpvOpVectorInsertDynamic, fix_inserted_index),
    REWRITE(SpvOpSelect, select_by_scalar),
    REWRITE(SpvOpSelect, select_by_shuffle),
    REWRITE(SpvOpFMul, multiply_by_scalar),
    REWRITE(SpvOpAny, reduce_splat),
    REWRITE(SpvOpAll, reduce_splat),
    REWRITE(SpvOpDot, project_on_axis),
    {0},
};
