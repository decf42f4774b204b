#include "opt/lints/expressions.h"

#include "opt/analysis/pointers.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    MOST_COPIES = 8,
    MOST_PARTS = 48, /* of an expression that is compared or searched */
};

/* The first assignment of the whole variable that `load` reads, if every path to the load passes it. */
static const Inst *first_assignment(const Linter *linter, const Inst *load)
{
    const Inst *variable = arg(load, 0);
    bool is_own = variable->op == SpvOpVariable && !initializer_of(variable) &&
                  (variable->block || storage_class(variable) == SpvStorageClassPrivate);
    const Inst *store = is_own && is_written(linter, variable) ? usage_of(linter, variable)->first_write : NULL;
    if (!store || store->op != SpvOpStore || arg(store, 0) != variable ||
        store->block->function != load->block->function)
        return NULL;
    bool comes_first =
        store->block == load->block ? store->word_offset < load->word_offset : dominates(store->block, load->block);
    return comes_first ? store : NULL;
}

Inst *source_of(const Linter *linter, Inst *value)
{
    for (uint32_t i = 0; i < MOST_COPIES; i++) {
        const Inst *store = value->op == SpvOpLoad ? first_assignment(linter, value) : NULL;
        if (store && usage_of(linter, arg(value, 0))->writes == 1)
            value = arg(store, 1);
        else if (value->op == SpvOpCopyObject)
            value = arg(value, 0);
        else
            break;
    }
    return value;
}

/* Whether the result follows from the operands alone. */
static bool is_repeatable(const Linter *linter, const Inst *inst)
{
    if (inst->op == SpvOpLoad) {
        const Inst *root = pointer_root(arg(inst, 0));
        uint32_t storage = storage_class(root);
        bool is_named = root->op == SpvOpVariable || root->op == SpvOpFunctionParameter;
        return is_named && !is_written(linter, root) &&
               (storage == SpvStorageClassInput || storage == SpvStorageClassPushConstant ||
                storage == SpvStorageClassUniform || storage == SpvStorageClassFunction);
    }
    return inst->block && inst->op != SpvOpPhi && inst->op != SpvOpFunctionParameter && !is_variable(inst) &&
           !(ir_traits(inst) & TRAITS_MAY_DO_ANYTHING);
}

bool same_value(const Linter *linter, Inst *a, Inst *b)
{
    Inst *pairs[MOST_PARTS][2] = {{a, b}};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        a = source_of(linter, pairs[next][0]);
        b = source_of(linter, pairs[next][1]);
        if (a == b)
            continue;
        if (a->op != b->op || a->type != b->type || a->count != b->count || count + a->count > MOST_PARTS ||
            !is_repeatable(linter, a))
            return false;
        for (uint32_t i = 0; i < a->count; i++) {
            if (arg(a, i) && arg(b, i)) {
                pairs[count][0] = arg(a, i);
                pairs[count++][1] = arg(b, i);
            } else if (arg(a, i) || arg(b, i) || literal(a, i) != literal(b, i)) {
                return false;
            }
        }
    }
    return true;
}

bool is_invariant(const Linter *linter, Inst *value)
{
    Inst *parts[MOST_PARTS] = {value};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        value = source_of(linter, parts[next]);
        if (!value->block || !inner_loop(value->block))
            continue;
        if (count + value->count > MOST_PARTS || !is_repeatable(linter, value))
            return false;
        for_each_operand(operand, value) {
            if (operand->def)
                parts[count++] = operand->def;
        }
    }
    return true;
}

static bool reads(const Inst *value, const Inst *phi_or_variable)
{
    return value == phi_or_variable || (value->op == SpvOpLoad && arg(value, 0) == phi_or_variable);
}

Inst *step_of(const Inst *value, const Inst *counter)
{
    if ((value->op == SpvOpIAdd || value->op == SpvOpISub) && reads(arg(value, 0), counter))
        return arg(value, 1);
    return value->op == SpvOpIAdd && reads(arg(value, 1), counter) ? arg(value, 0) : NULL;
}

Inst *start_of_counter(const Linter *linter, const Inst *value)
{
    if (value->op == SpvOpPhi) {
        bool counts = is_loop_header(value->block) && value->count == 2 && step_of(arg(value, 1), value) &&
                      is_back_edge(value->block, predecessor(value->block, 1));
        return counts ? arg(value, 0) : NULL;
    }
    const Inst *store = value->op == SpvOpLoad ? first_assignment(linter, value) : NULL;
    const Usage *usage = store ? usage_of(linter, arg(value, 0)) : NULL;
    return usage && usage->steps + 1 == usage->writes && !step_of(arg(store, 1), arg(value, 0)) ? arg(store, 1) : NULL;
}

/* The first of its two operands if it is an operation that taking a value twice does not change, or else NULL. */
static const Operand *idempotent_operands(const Inst *inst)
{
    if (inst->op == SpvOpBitwiseAnd || inst->op == SpvOpBitwiseOr || inst->op == SpvOpLogicalAnd ||
        inst->op == SpvOpLogicalOr)
        return inst->operands;
    if (!is_extended(inst, SET_GLSL) || inst->count != 4)
        return NULL;
    uint32_t op = literal(inst, 1);
    bool is_min_or_max = (op >= GLSLstd450FMin && op <= GLSLstd450SMax) || op == GLSLstd450NMin || op == GLSLstd450NMax;
    return is_min_or_max ? inst->operands + 2 : NULL;
}

static bool is_next_shared_element(const Linter *linter, Inst *value)
{
    const Inst *load = source_of(linter, value);
    return load->op == SpvOpLoad && storage_class(arg(load, 0)) == SpvStorageClassWorkgroup &&
           !is_invariant(linter, arg(load, 0));
}

bool folds_shared_element(const Linter *linter, const Inst *value, const Inst *total)
{
    const Operand *operands = idempotent_operands(value);
    for (uint32_t i = 0; operands && i < 2; i++) {
        if (reads(operands[i].def, total) && is_next_shared_element(linter, operands[1 - i].def))
            return true;
    }
    return false;
}
