/* Turns the breaks of a construct that never repeats, as early returns leave them, into plain nesting:
 *
 *     switch (0) { default:                 if (a) { A }
 *         if (a) { A; break; }              else {
 *         B                          ->         B
 *         if (c) break;                         if (!c) { D }
 *         D                                 }
 *     }
 *
 * A driver that has only `if` and `loop` would spend a flag on each break, and then time on removing it. */
#include "opt/transforms/structure.h"

#include "opt/edit/edit.h"

enum {
    /* Each guard may repeat the phis of the merge block. */
    MOST_GUARDS = 16,
    /* Times the guards, this stays well below the 1,023 levels that SPIR-V allows. */
    DEEPEST_HEADER = 16,
};

/* The conditional branches on the way to a break, in block order. Each will reach to the construct's end. */
typedef struct Guards {
    Block *items[MOST_GUARDS];
    uint32_t count;
} Guards;

bool can_stretch(const Block *selection)
{
    if (is_loop_header(selection) || terminator(selection)->op != SpvOpBranchConditional)
        return false;
    const Block *merge = selection->merge;
    if (!merge)
        return true;
    return merge->preds.count == 1 && (predecessor(merge, 0) == selection || predecessor(merge, 0)->succs.count == 1);
}

static bool add_guard(Guards *guards, Block *block)
{
    uint32_t place = 0;
    while (place < guards->count && guards->items[place]->index < block->index)
        place++;
    if (place < guards->count && guards->items[place] == block)
        return true;
    if (guards->count == MOST_GUARDS || !can_stretch(block))
        return false;
    for (uint32_t i = guards->count++; i > place; i--)
        guards->items[i] = guards->items[i - 1];
    guards->items[place] = block;
    return true;
}

static bool find_guards(const Block *header, Guards *guards)
{
    for_each_pred(pred, header->merge) {
        Block *from = pred->block;
        if (dominates(header->merge, from))
            continue; /* the merge block heads a loop, and this is its back edge */
        if (from->succs.count > 1 && !add_guard(guards, from))
            return false;
        for (Block *around = from->construct; around != header; around = around->construct) {
            if (!add_guard(guards, around))
                return false;
        }
    }
    return guards->count > 0;
}

/* A construct with a call waits, since inlining would add the callee's depth to its own. */
static bool has_room_to_nest(const Block *header)
{
    uint32_t depth = 0;
    for (const Block *around = header->construct; around; around = around->construct) {
        if (++depth > DEEPEST_HEADER)
            return false;
    }
    for (uint32_t i = header->index; i < header->merge->index; i++) {
        if (has_call(header->function->blocks.items[i]))
            return false;
    }
    return true;
}

/* The joins of inner guards are newer than the analysis. */
static bool is_guarded(const Block *from, const Block *guard, const Block *merge)
{
    const Block *place = from->reachable ? from : from->merge_of;
    return dominates(guard, place) && !dominates(merge, place);
}

static bool has_one_value(const Inst *phi)
{
    for_each_operand(operand, phi) {
        if (operand->def != arg(phi, 0))
            return false;
    }
    return true;
}

/* Makes the edges to `merge` that start under the guard meet in a new block first. */
static Block *add_join(Pass *pass, const Block *guard, Block *merge)
{
    Block *join = edit_add_block(pass, merge->function);
    edit_terminate(pass, join, merge->body.first, SpvOpBranch, NO_ARGS);
    uint32_t count = 0;
    for_each_phi(phi, merge) {
        edit_decorate_like(pass, edit_add_phi(pass, join, phi->type), phi);
        count++;
    }
    Inst **values = NEW_ARRAY(pass->scratch, Inst *, count);
    for (uint32_t slot = merge->preds.count; slot-- > 0;) {
        Edge pred = merge->preds.items[slot];
        if (!is_guarded(pred.block, guard, merge))
            continue;
        Inst **value = values;
        for_each_phi(phi, merge)
            *value++ = arg(phi, slot);
        uint32_t way_in = edit_redirect(pass, pred.block, pred.slot, join);
        value = values;
        for_each_phi(phi, join)
            edit_set_operand(pass, &phi->operands[way_in], *value++);
    }
    uint32_t way_on = edit_connect(pass, join, merge);
    Inst *receiver = merge->phis.first;
    for_each_phi(phi, join) {
        edit_set_operand(pass, &receiver->operands[way_on], phi);
        receiver = receiver->next;
        if (has_one_value(phi))
            edit_replace(pass, phi, arg(phi, 0));
    }
    return join;
}

bool nest_breaks(Pass *pass, Block *header)
{
    Guards guards = {0};
    Block *merge = header->merge;
    if (header->succs.count != 1 || !find_guards(header, &guards) || !has_room_to_nest(header) || !pass_step(pass))
        return false;
    edit_drop_merge(pass, header);
    if (terminator(header)->op == SpvOpSwitch)
        edit_fold_branch(pass, header, 0);
    /* The first guard dominates the others. */
    for (uint32_t i = guards.count; i-- > 0;) {
        Block *guard = guards.items[i];
        Block *join = i ? add_join(pass, guard, merge) : merge;
        if (guard->merge_inst)
            edit_set_merge(pass, guard, join, NULL);
        else
            edit_make_selection(pass, guard, join);
    }
    return true;
}
