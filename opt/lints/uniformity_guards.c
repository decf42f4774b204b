/* A divergent exit parts nobody from an instruction if the two stand under opposite values of one condition:
 *
 *     if (!whole) { if (lane >= count) continue; }
 *     if (whole) barrier();
 *
 * The graph cannot say that, so it is checked afterwards, for each finding. */
#include "opt/lints/expressions.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/cfg.h"

enum {
    MOST_GUARDS = 8,
    MOST_GUARD_STEPS = 100000, /* for all findings together, which keeps the cost linear */
};

typedef struct Guard {
    Inst *condition;
    bool holds;
} Guard;

typedef struct Guards {
    Guard items[MOST_GUARDS];
    uint32_t count;
} Guards;

static void add_guard(const Linter *linter, Guards *guards, Inst *condition, bool holds)
{
    if (guards->count < MOST_GUARDS)
        guards->items[guards->count++] = (Guard){source_of(linter, condition), holds};
}

/* `a && b` and `a || b` may be a branch on `a` or its negation, round `b`, and then a phi of the two. */
static void add_short_circuit(const Linter *linter, Guards *guards, const Inst *phi, bool holds)
{
    const Block *header = phi->block->merge_of;
    if (!header || phi->count != 2 || predecessor(phi->block, 0) != header ||
        terminator(header)->op != SpvOpBranchConditional)
        return;
    const Inst *condition = arg(terminator(header), 0);
    bool is_negated = condition->op == SpvOpLogicalNot && arg(condition, 0) == arg(phi, 0);
    bool skipping_value = (successor(header, 0) == phi->block) != is_negated;
    if ((is_negated || condition == arg(phi, 0)) && skipping_value != holds) {
        add_guard(linter, guards, arg(phi, 0), holds);
        add_guard(linter, guards, arg(phi, 1), holds);
    }
}

/* What is known to be true or false in `block`, from the nearest selections around it. */
static Guards guards_of(const Linter *linter, const Block *block)
{
    Guards guards = {0};
    const Block *header = block->construct;
    for (uint32_t depth = 0; header && depth < MOST_GUARDS; header = header->construct, depth++) {
        for (uint32_t slot = 0; terminator(header)->op == SpvOpBranchConditional && slot < 2; slot++) {
            const Block *arm = successor(header, slot);
            if (arm->preds.count == 1 && dominates(arm, block))
                add_guard(linter, &guards, arg(terminator(header), 0), slot == 0);
        }
    }
    for (uint32_t i = 0; i < guards.count; i++) {
        Guard guard = guards.items[i];
        if (guard.condition->op == SpvOpLogicalNot) {
            add_guard(linter, &guards, arg(guard.condition, 0), !guard.holds);
        } else if (guard.condition->op == (guard.holds ? SpvOpLogicalAnd : SpvOpLogicalOr)) {
            add_guard(linter, &guards, arg(guard.condition, 0), guard.holds);
            add_guard(linter, &guards, arg(guard.condition, 1), guard.holds);
        } else if (guard.condition->op == SpvOpPhi) {
            add_short_circuit(linter, &guards, guard.condition, guard.holds);
        }
    }
    return guards;
}

static bool is_equality(const Inst *inst)
{
    return inst->op == SpvOpIEqual || inst->op == SpvOpINotEqual;
}

static bool contradict(const Linter *linter, Guard a, Guard b)
{
    if (is_equality(a.condition) && is_equality(b.condition))
        return (a.holds == b.holds) != (a.condition->op == b.condition->op) &&
               same_value(linter, arg(a.condition, 0), arg(b.condition, 0)) &&
               same_value(linter, arg(a.condition, 1), arg(b.condition, 1));
    return a.holds != b.holds && same_value(linter, a.condition, b.condition);
}

/* An exit in one iteration is felt in the next, so the condition must not change between them. */
static bool excludes(const Linter *linter, const Guards *guards, const Block *block)
{
    Guards others = guards_of(linter, block);
    for (const Guard *guard = guards->items; guard != guards->items + guards->count; guard++) {
        for (const Guard *other = others.items; other != others.items + others.count; other++) {
            if (contradict(linter, *guard, *other) && is_invariant(linter, guard->condition))
                return true;
        }
    }
    return false;
}

static bool may_leave(const Linter *linter, const Block *block, const Block *header, uint32_t end)
{
    for_each_succ(succ, block) {
        if (succ->block != header->merge && (succ->block->index < header->index || succ->block->index >= end))
            return true;
    }
    for_each_inst(inst, block) {
        if (inst->op == SpvOpFunctionCall && callee_of(linter, inst)->may_discard)
            return true;
    }
    return block->succs.count == 0;
}

/* Whether those whom `branch` parts may still be apart in `user`, where the guards hold. */
static bool parts_before(Uniformity *analysis, const Inst *branch, const Block *user, const Guards *guards)
{
    const Linter *linter = analysis->linter;
    const Block *header = branch->block;
    if (excludes(linter, guards, header))
        return false;
    if (!header->merge_inst || is_loop_header(header))
        return true;
    uint32_t end = cfg_construct_end(header);
    if (user->index > header->index && user->index < end)
        return true;
    for (uint32_t i = header->index; i < end; i++) {
        const Block *block = header->function->blocks.items[i];
        if (++analysis->guard_steps > MOST_GUARD_STEPS ||
            (may_leave(linter, block, header, end) && !excludes(linter, guards, block)))
            return true;
    }
    return false;
}

bool guards_keep_together(Uniformity *analysis, Node *control, const Inst *inst)
{
    Guards guards = guards_of(analysis->linter, inst->block);
    if (!guards.count)
        return false;
    Nodes pending = {0};
    vec_push(analysis->arena, pending, control);
    while (pending.count) {
        Node *node = vec_pop(pending);
        if (!cause_of(node) || node->searched_for == inst)
            continue;
        node->searched_for = inst;
        if (node->kind == NODE_CONDITION && !parts_before(analysis, node->inst, inst->block, &guards))
            continue;
        if (node->kind != NODE_UNION && node->kind != NODE_EXIT)
            return false;
        for (const Dependence *dependence = node->in; dependence; dependence = dependence->next_in) {
            if (++analysis->guard_steps > MOST_GUARD_STEPS)
                return false;
            vec_push(analysis->arena, pending, dependence->from);
        }
    }
    return true;
}
