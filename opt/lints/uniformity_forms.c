/* Gives each node a form, and so finds what is uniform although it depends on what is not.
 *
 * A round evaluates each node after those that it depends on. What comes round a loop is taken from the round before,
 * and the first round takes it that nothing does. Rounds that run out therefore err towards uniform. A function is
 * evaluated once, for a random blend of its calls. */
#include "opt/analysis/pointers.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/cfg.h"
#include "spirv/ir/types.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    MOST_ROUNDS = 8,
    MOST_COPIES = 16,
    OPEN_STRIDE = 1 << 12, /* a spec constant is taken to be a round number, which keeps invocations together */
};

static Form fresh(const Node *node, bool diverges, bool varies)
{
    Form form = form_unknown((uint64_t)node->number << 32, diverges);
    return varies ? form_mix(form, (Form){.varies = true}) : form;
}

static Form earlier(const Uniformity *analysis, const Node *node)
{
    return node->forms[(analysis->round + 1) % 2];
}

static bool is_loop_carried(const Dependence *dependence)
{
    const Block *block = dependence->to->block;
    return dependence->way && dependence->to->kind == NODE_JOIN && is_loop_header(block) &&
           is_back_edge(block, predecessor(block, dependence->way - 1));
}

static Form arithmetic(uint32_t op, Form a, Form b, Form otherwise)
{
    int64_t constant = b.range.stride || b.range.span ? -1 : b.range.base;
    if (op == SpvOpShiftLeftLogical || op == SpvOpShiftRightLogical || op == SpvOpShiftRightArithmetic) {
        b = constant >= 0 && constant < 31 ? form_constant(1 << constant) : form_mix(b, b);
        op = op == SpvOpShiftLeftLogical ? SpvOpIMul : SpvOpUDiv;
    }
    bool is_unsigned = op >= SpvOpUGreaterThan && op <= SpvOpULessThanEqual && op % 2 == SpvOpULessThan % 2;
    switch (op) {
    case SpvOpIAdd:
        return form_add(a, b);
    case SpvOpISub:
        return form_subtract(a, b);
    case SpvOpIMul:
        return form_multiply(a, b);
    case SpvOpUDiv:
    case SpvOpSDiv:
        return form_divide(a, b);
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpSRem:
        return form_remainder(a, b);
    case SpvOpBitwiseAnd:
        if (constant > 0 && !(constant & (constant + 1)))
            return form_remainder(a, form_constant(constant + 1));
        if (constant < -1 && !(~constant & -constant))
            return form_subtract(a, form_remainder(a, form_constant(-constant)));
        return otherwise;
    case SpvOpULessThan:
    case SpvOpSLessThan:
        return form_less(a, b, is_unsigned);
    case SpvOpUGreaterThan:
    case SpvOpSGreaterThan:
        return form_less(b, a, is_unsigned);
    case SpvOpUGreaterThanEqual:
    case SpvOpSGreaterThanEqual:
        return form_not(form_less(a, b, is_unsigned));
    case SpvOpULessThanEqual:
    case SpvOpSLessThanEqual:
        return form_not(form_less(b, a, is_unsigned));
    case SpvOpIEqual:
        return form_equal(a, b);
    case SpvOpINotEqual:
        return form_not(form_equal(a, b));
    case SpvOpLogicalAnd:
        return form_and(a, b);
    case SpvOpLogicalOr:
        return form_not(form_and(form_not(a), form_not(b)));
    default:
        return otherwise;
    }
}

static bool is_shared_and_written(const Linter *linter, Inst *pointer)
{
    const Inst *root = pointer_root(pointer);
    return !is_own_memory(root) && is_written(linter, root);
}

/* The form of a node that computes something new from its dependences. */
static Form compute(const Uniformity *analysis, const Node *node)
{
    const Inst *inst = node->kind == NODE_VALUE ? node->inst : NULL;
    uint64_t bits;
    if (inst && inst->type->op == SpvOpTypeInt && constant_bits(inst, &bits))
        return form_constant(scalar_width(inst->type) == 32 ? (int32_t)bits : (int64_t)bits);
    if (inst && inst->type->op == SpvOpTypeBool && constant_bits(inst, &bits))
        return (Form){{bits, bits}, {0, 1, 0}, {bits - 1, -bits}, false};
    bool is_code = inst && inst->block && !is_variable(inst);
    Form form = node->in ? form_unknown(inst ? inst->op << 8 | node->part : 0, false) : fresh(node, false, is_code);
    Form operands[2] = {0}; /* the dependences list them last first */
    uint32_t count = 0;
    for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in, count++)
        form = form_mix(form, operands[count == 0] = latest_form(dependence->from));
    if (!inst)
        return form;
    for_each_operand(operand, inst)
        form = operand->def ? form : form_mix(form, form_constant(operand->literal));
    if (opcode_traits(inst->op) & TRAIT_SPEC_CONSTANT)
        form.range.stride = OPEN_STRIDE;
    if (inst->op == SpvOpLoad ? is_shared_and_written(analysis->linter, arg(inst, 0))
                              : is_code && ir_traits(inst) & TRAITS_MAY_DO_ANYTHING)
        return fresh(node, form_diverges(&form), true);
    if (count != inst->count || count > 2 || (node->part == WHOLE && !is_scalar_type(inst->type)))
        return form;
    if (inst->op == SpvOpLogicalNot)
        return form_not(operands[1]);
    return count == 2 ? arithmetic(inst->op, operands[0], operands[1], form) : form;
}

static const Node *original(const Node *node)
{
    for (uint32_t i = 0; i < MOST_COPIES && node->in && node->kind != NODE_JOIN && node->ways == 1; i++) {
        const Dependence *dependence = node->in;
        while (!dependence->way)
            dependence = dependence->next_in;
        node = dependence->from;
    }
    return node;
}

static bool is_idempotent(const Inst *inst)
{
    uint32_t op = is_extended(inst, SET_GLSL) ? literal(inst, 1) : 0;
    return (op >= GLSLstd450FMin && op <= GLSLstd450SMax) || op == GLSLstd450NMin || op == GLSLstd450NMax ||
           inst->op == SpvOpBitwiseAnd || inst->op == SpvOpBitwiseOr || inst->op == SpvOpLogicalAnd ||
           inst->op == SpvOpLogicalOr;
}

/* Whether the loop folds into `total`, by min or max say, an array to which the invocations have contributed. Where
 * each starts from may then be among the elements, and there is no telling that they end apart. */
static bool may_be_reduction(Uniformity *analysis, const Node *total, const Node *next)
{
    const Node *fold = original(next);
    if (fold->kind != NODE_VALUE || !is_idempotent(fold->inst))
        return false;
    bool has_total = false;
    bool has_element = false;
    for (const Dependence *dependence = fold->in; dependence; dependence = dependence->next_in) {
        const Node *operand = original(dependence->from);
        has_total |= operand == total;
        if (operand->kind != NODE_VALUE || operand->inst->op != SpvOpLoad || cause_of(operand))
            continue;
        Inst *pointer = arg(operand->inst, 0);
        const Node *content = only_value_stored(analysis, pointer);
        has_element |=
            storage_class(pointer) == SpvStorageClassWorkgroup && (!content || cause_of(content)) &&
            (analysis->round == 1 || earlier(analysis, node_for(analysis, NODE_VALUE, pointer, NULL, WHOLE)).varies);
    }
    return has_total && has_element;
}

/* The form of a node that is a copy of one of its dependences, by a choice that the others make. Each way has a random
 * weight, which is the same for all that the choice decides, so what holds between them on every way holds here. A loop
 * adds a random number of its steps. */
static Form blend(Uniformity *analysis, const Node *node)
{
    Form choice = form_constant(node->kind == NODE_JOIN ? node->block->index : 0);
    for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in) {
        /* What a call gives has been evaluated from its arguments already. */
        if (!dependence->way && node->kind != NODE_OUTCOME)
            choice = form_mix(choice, latest_form(dependence->from));
    }
    if (node->ways == 1 && form_diverges(&choice))
        return fresh(node, true, true);
    Form form = {0};
    const Block *header = node->kind == NODE_JOIN ? node->block->merge_of : NULL;
    uint64_t can_be[2] = {0};
    uint32_t count = 0;
    for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in) {
        if (!dependence->way || is_loop_carried(dependence) || !dependence->from->evaluated)
            continue;
        Form way = latest_form(dependence->from);
        uint64_t draws =
            header ? draws_from(analysis, header, predecessor(node->block, dependence->way - 1)) : UINT64_MAX;
        can_be[false] |= draws & way.can_be[false];
        can_be[true] |= draws & way.can_be[true];
        Form weight = form_mix(choice, form_constant(dependence->way));
        form = count++ ? form_advance(form, form_subtract(way, form), weight, way.range) : way;
    }
    if (!count)
        return fresh(node, false, true);
    form.can_be[false] = can_be[false];
    form.can_be[true] = can_be[true];
    for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in) {
        if (!is_loop_carried(dependence))
            continue;
        if (may_be_reduction(analysis, node, dependence->from))
            return fresh(node, false, true);
        Form next = analysis->round > 1 ? earlier(analysis, dependence->from) : form;
        Form step = form_subtract(next, analysis->round > 1 ? earlier(analysis, node) : form);
        int64_t span = earlier(analysis, node).range.span;
        if (span && next.range.span > span)
            next.range.span = ANY_SPAN;
        form = form_advance(form, step, form_mix(choice, (Form){.varies = true}), next.range);
    }
    return form;
}

static Form evaluate(Uniformity *analysis, Node *node)
{
    if (node->is_source)
        return node->kind == NODE_FOREIGN ? form_of_input(analysis, node) : fresh(node, true, true);
    Form form = node->ways ? blend(analysis, node) : compute(analysis, node);
    /* The summaries tell calls apart, and the blend does not. */
    if (form_diverges(&form) && !cause_of(node))
        return fresh(node, false, true);
    bool is_shared = node->kind == NODE_OUTCOME && callee_of(analysis->linter, node->inst)->calls.count > 1;
    if (is_shared || node->kind == NODE_VARIABLE)
        return form_advance(form, fresh(node, false, true), fresh(node, false, true), form.range);
    if (node->kind == NODE_PARAMETER || node->kind == NODE_POINTEE_IN)
        return form_as_parameter(form);
    return form;
}

/* Depth first, so that each node follows those that it depends on within one iteration. */
static Nodes evaluation_order(Uniformity *analysis)
{
    Nodes order = {0};
    VEC(Dependence) stack = {0}; /* a node, and the next of its dependences to visit */
    for_each(Node, root, analysis->needed) {
        for (Node *next = root; next || stack.count;) {
            if (next && !next->is_ordered) {
                next->is_ordered = true;
                vec_push(analysis->arena, stack, (Dependence){.to = next, .next_in = next->in});
            }
            next = NULL;
            const Dependence *dependence = stack.count ? vec_last(stack).next_in : NULL;
            if (dependence) {
                vec_last(stack).next_in = dependence->next_in;
                next = is_loop_carried(dependence) ? NULL : dependence->from;
            } else if (stack.count) {
                Node *done = vec_pop(stack).to;
                done->forms = NEW_ARRAY(analysis->arena, Form, 2);
                vec_push(analysis->arena, order, done);
            }
        }
    }
    return order;
}

/* Whether it depends on what comes round a cycle, and so may change from round to round. */
static bool follows_cycle(const Node *node)
{
    for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in) {
        if (is_loop_carried(dependence) || !dependence->from->evaluated || dependence->from->follows_cycle)
            return true;
    }
    return false;
}

void find_forms(Uniformity *analysis)
{
    Nodes order = evaluation_order(analysis);
    bool changed = true;
    for (analysis->round = 1; changed && analysis->round <= MOST_ROUNDS; analysis->round++) {
        changed = analysis->round == 1;
        uint32_t kept = 0;
        for_each(Node, node, order) {
            node->follows_cycle = node->follows_cycle || follows_cycle(node);
            Range before = latest_form(node).range;
            Form form = node->forms[analysis->round % 2] = evaluate(analysis, node);
            node->evaluated = analysis->round;
            node->is_uniform = !form_diverges(&form);
            changed |= form.range.stride != before.stride || form.range.span != before.span;
            if (node->follows_cycle)
                order.items[kept++] = node;
            else
                node->forms[0] = form;
        }
        order.count = kept;
    }
}
