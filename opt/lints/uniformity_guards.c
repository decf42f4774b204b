/* A divergent exit parts nobody from an instruction if no draw of the uniform conditions leads to both:
 *
 *     if (!whole) { if (lane >= count) continue; }
 *     if (whole) barrier();
 *
 * The graph cannot say that, so it is checked afterwards, for each finding. */
#include "opt/lints/uniformity.h"
#include "spirv/ir/cfg.h"

enum {
    MOST_GUARDS = 8,
    MOST_GUARD_STEPS = 100000, /* for all findings together, which keeps the cost linear */
};

uint64_t draws_from(Uniformity *analysis, const Block *header, const Block *block)
{
    Inst *branch = terminator(header);
    if (branch->op != SpvOpBranchConditional)
        return UINT64_MAX;
    const Node *condition = node_for(analysis, NODE_CONDITION, branch, NULL, WHOLE);
    for (uint32_t slot = 0; condition->evaluated && slot < 2; slot++) {
        const Block *arm = successor(header, slot);
        if (block == header ? arm == header->merge : arm->preds.count == 1 && dominates(arm, block))
            return latest_form(condition).can_be[slot == 0];
    }
    return UINT64_MAX;
}

/* The guards are compared in pairs, since a few draws say little about a long conjunction. */
static bool exclude_each_other(Uniformity *analysis, const Block *a, const Block *b)
{
    const Block *outer = a->construct;
    for (uint32_t i = 0; outer && i < MOST_GUARDS; outer = outer->construct, i++) {
        uint64_t draws = draws_from(analysis, outer, a);
        const Block *other = draws == UINT64_MAX ? NULL : b->construct;
        for (uint32_t k = 0; other && k < MOST_GUARDS; other = other->construct, k++) {
            if (!(draws & draws_from(analysis, other, b)))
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

/* Whether those whom `branch` parts may still be apart in `user`. */
static bool parts_before(Uniformity *analysis, const Inst *branch, const Block *user)
{
    const Linter *linter = analysis->linter;
    const Block *header = branch->block;
    if (exclude_each_other(analysis, user, header))
        return false;
    if (!header->merge_inst || is_loop_header(header))
        return true;
    uint32_t end = cfg_construct_end(header);
    if (user->index > header->index && user->index < end)
        return true;
    for (uint32_t i = header->index; i < end; i++) {
        const Block *block = header->function->blocks.items[i];
        if (++analysis->guard_steps > MOST_GUARD_STEPS ||
            (may_leave(linter, block, header, end) && !exclude_each_other(analysis, user, block)))
            return true;
    }
    return false;
}

bool guards_keep_together(Uniformity *analysis, Node *control, const Inst *inst)
{
    if (!inst->block->construct)
        return false;
    Nodes pending = {0};
    vec_push(analysis->arena, pending, control);
    while (pending.count) {
        Node *node = vec_pop(pending);
        if (!cause_of(node) || node->searched_for == inst)
            continue;
        node->searched_for = inst;
        if (node->kind == NODE_CONDITION && !parts_before(analysis, node->inst, inst->block))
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
