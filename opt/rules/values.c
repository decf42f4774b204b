/* Rules for values of any type: copies, casts, selects, phis, and the conditions of branches. */
#include "opt/edit/edit.h"
#include "opt/rules/numbers.h"
#include "opt/rules/rule.h"
#include "opt/transforms/phis.h"

enum {
    MOST_PHIS_COMPARED = 16,
};

static bool drop_copy(Simplifier *simplifier, Inst *copy)
{
    Inst *value = arg(copy, 0);
    bool marks_non_uniform = find_decoration(copy, SpvDecorationNonUniform) &&
                             !find_decoration(value, SpvDecorationNonUniform) && !(value->flags & INST_PLAIN);
    /* A sampled image may not be used outside its block. */
    bool leaves_block = value->op == SpvOpSampledImage && value->block != copy->block;
    return !marks_non_uniform && !leaves_block && replace_with_value(simplifier, copy, value);
}

/* Converts `source` directly, where `outer` converted a conversion of it. */
static bool convert_directly(Simplifier *simplifier, Inst *outer, Inst *source)
{
    return source->type == outer->type ? replace_with_value(simplifier, outer, source)
                                       : replace_with_new(simplifier, outer, outer->op, ARGS(ID(source)));
}

static bool merge_logical_copies(Simplifier *simplifier, Inst *copy)
{
    return arg(copy, 0)->op == SpvOpCopyLogical && convert_directly(simplifier, copy, arg(arg(copy, 0), 0));
}

static bool merge_bitcasts(Simplifier *simplifier, Inst *cast)
{
    Inst *inner = arg(cast, 0);
    if (inner->type == cast->type)
        return replace_with_value(simplifier, cast, inner);
    if (inner->op != SpvOpBitcast || !is_number_type(cast->type) || !is_number_type(arg(inner, 0)->type))
        return false;
    uint32_t from = component_count(arg(inner, 0)->type);
    uint32_t to = component_count(cast->type);
    return (from % to == 0 || to % from == 0) && convert_directly(simplifier, cast, arg(inner, 0));
}

static uint32_t component_width(const Inst *value)
{
    return scalar_width(component_type(value->type));
}

static bool is_integer(const Inst *value)
{
    return is_number_type(value->type) && component_type(value->type)->op == SpvOpTypeInt;
}

static bool only_changes_signedness(const Inst *inst)
{
    return inst->op == SpvOpBitcast && is_integer(inst) && is_integer(arg(inst, 0)) &&
           inst->type != arg(inst, 0)->type && component_width(inst) == component_width(arg(inst, 0)) &&
           component_count(inst->type) == component_count(arg(inst, 0)->type) && !inst->decorations;
}

/* These opcodes say themselves how they read their operands, so a cast between signed and unsigned tells them nothing.
 */
static bool skip_sign_casts(Simplifier *simplifier, Inst *inst)
{
    bool changed = false;
    for_each_operand(operand, inst) {
        Inst *cast = operand->def;
        if (!only_changes_signedness(cast) || holds_variable(cast) || !pass_step(simplifier->pass))
            continue;
        edit_set_operand(simplifier->pass, operand, arg(cast, 0));
        release(simplifier, cast);
        changed = true;
    }
    if (changed)
        look_again(simplifier, inst);
    return changed;
}

/* Likewise, they can give their result either type. */
static bool absorb_sign_cast(Simplifier *simplifier, Inst *cast)
{
    const Inst *inner = arg(cast, 0);
    bool is_indifferent = inner->op == SpvOpIAdd || inner->op == SpvOpISub || inner->op == SpvOpIMul ||
                          (inner->op >= SpvOpShiftRightLogical && inner->op <= SpvOpNot);
    return is_indifferent && only_changes_signedness(cast) && has_one_use(inner) && !holds_variable(inner) &&
           !inner->decorations && inner->block == cast->block &&
           replace_with_new(simplifier, cast, inner->op, gather_operands(simplifier, inner));
}

static bool undo_widening(Simplifier *simplifier, Inst *outer)
{
    Inst *inner = arg(outer, 0);
    bool is_float = outer->op == SpvOpFConvert;
    if (is_float ? inner->op != SpvOpFConvert : inner->op != SpvOpSConvert && inner->op != SpvOpUConvert)
        return false;
    Inst *source = arg(inner, 0);
    if (source->type != outer->type || !is_number_type(source->type) || !is_number_type(inner->type) ||
        component_width(inner) <= component_width(source) || !has_plain_meaning(inner))
        return false;
    const bool *keeps_denormals = simplifier->floats.keeps_denormals;
    return (!is_float || keeps_denormals[component_width(source) / 32]) &&
           replace_with_value(simplifier, outer, source);
}

static bool decide_select(Simplifier *simplifier, Inst *select)
{
    Inst *condition = arg(select, 0);
    if (!is_number_type(condition->type))
        return false;
    if (arg(select, 1) == arg(select, 2) || is_number(condition, 1) || arg(select, 2)->op == SpvOpUndef)
        return replace_with_value(simplifier, select, arg(select, 1));
    if (is_number(condition, 0) || arg(select, 1)->op == SpvOpUndef)
        return replace_with_value(simplifier, select, arg(select, 2));
    for (uint32_t side = 1; side <= 2; side++) {
        const Inst *inner = arg(select, side);
        if (inner->op == SpvOpSelect && arg(inner, 0) == condition) {
            Arg args[] = {ID(condition), ID(arg(select, 1)), ID(arg(select, 2))};
            args[side] = ID(arg(inner, side));
            return replace_with_new(simplifier, select, SpvOpSelect, (Args){args, 3});
        }
    }
    return false;
}

static bool drop_trivial_phi(Simplifier *simplifier, Inst *phi)
{
    Inst *value = trivial_phi_value(phi);
    return value && replace_with_value(simplifier, phi, value);
}

static bool is_twin_phi(const Inst *phi, const Inst *other)
{
    if (other == phi || other->op != SpvOpPhi || other->block != phi->block || other->type != phi->type)
        return false;
    for (uint32_t i = 0; i < phi->count; i++) {
        if (arg(phi, i) != arg(other, i) && !(arg(phi, i) == phi && arg(other, i) == other))
            return false;
    }
    return same_decorations(phi, other);
}

/* A twin shares each operand, so the uses of one lead to it. Constants list none, and then it may be a neighbour. */
static bool merge_twin_phis(Simplifier *simplifier, Inst *phi)
{
    uint32_t compared = 0;
    for_each_operand(operand, phi) {
        if (operand->def == phi || !operand->def->uses)
            continue;
        for (const Operand *use = operand->def->uses; use && compared++ < MOST_PHIS_COMPARED; use = use->next_use) {
            if (is_twin_phi(phi, use->user))
                return replace_with_value(simplifier, phi, use->user);
        }
        return false;
    }
    for (Inst *other = phi->prev; other && compared++ < MOST_PHIS_COMPARED; other = other->prev) {
        if (is_twin_phi(phi, other))
            return replace_with_value(simplifier, phi, other);
    }
    return false;
}

static bool branch_on_opposite(Simplifier *simplifier, Inst *branch)
{
    Inst *condition = arg(branch, 0);
    if (condition->op != SpvOpLogicalNot || holds_variable(condition) || !pass_step(simplifier->pass))
        return false;
    edit_invert_branch(simplifier->pass, branch, arg(condition, 0));
    release(simplifier, condition);
    look_again(simplifier, branch);
    return true;
}

const Rule value_rules[] = {
    REWRITE(SpvOpCopyObject, drop_copy),
    REWRITE(SpvOpCopyLogical, merge_logical_copies),
    REWRITE(SpvOpBitcast, merge_bitcasts),
    REWRITE(SpvOpBitcast, absorb_sign_cast),
    REWRITE(SpvOpIAdd, skip_sign_casts),
    REWRITE(SpvOpISub, skip_sign_casts),
    REWRITE(SpvOpIMul, skip_sign_casts),
    REWRITE(SpvOpIEqual, skip_sign_casts),
    REWRITE(SpvOpINotEqual, skip_sign_casts),
    REWRITE(SpvOpULessThan, skip_sign_casts),
    REWRITE(SpvOpSLessThan, skip_sign_casts),
    REWRITE(SpvOpBitwiseAnd, skip_sign_casts),
    REWRITE(SpvOpBitwiseOr, skip_sign_casts),
    REWRITE(SpvOpBitwiseXor, skip_sign_casts),
    REWRITE(SpvOpShiftLeftLogical, skip_sign_casts),
    REWRITE(SpvOpShiftRightLogical, skip_sign_casts),
    REWRITE(SpvOpShiftRightArithmetic, skip_sign_casts),
    REWRITE(SpvOpConvertSToF, skip_sign_casts),
    REWRITE(SpvOpConvertUToF, skip_sign_casts),
    REWRITE(SpvOpFConvert, undo_widening),
    REWRITE(SpvOpSConvert, undo_widening),
    REWRITE(SpvOpUConvert, undo_widening),
    REWRITE(SpvOpSelect, decide_select),
    REWRITE(SpvOpPhi, drop_trivial_phi),
    REWRITE(SpvOpPhi, merge_twin_phis),
    REWRITE(SpvOpBranchConditional, branch_on_opposite),
    {0},
};
