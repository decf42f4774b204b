#include "opt/analysis/unroll_cost.h"

#include "opt/analysis/pointers.h"

enum {
    NOT_ASKED,
    SPLITTABLE,
    SPLITTABLE_TABLE, /* it holds only constants, and so can leave the function's memory without being split */
    NOT_SPLITTABLE,
};

uint32_t loop_size(const Loop *loop, uint32_t limit)
{
    uint32_t size = 0;
    for_each(Block, block, loop->blocks) {
        size += 1 + (block->merge_inst != NULL);
        for_each_phi(phi, block)
            size++;
        for_each_inst(inst, block)
            size++;
        if (size > limit)
            break;
    }
    return size;
}

static bool is_counter(const Inst *value)
{
    if (value->op != SpvOpPhi || !is_loop_header(value->block))
        return false;
    for_each_operand(operand, value) {
        if (is_constant(operand->def))
            return true;
    }
    return false;
}

static bool follows_counter(const Inst *index)
{
    if (is_constant(index) || is_counter(index))
        return true;
    if (!index->block || !(ir_traits(index) & TRAIT_SPECULATABLE))
        return false;
    for_each_operand(operand, index) {
        if (operand->def && !is_constant(operand->def) && !is_counter(operand->def))
            return false;
    }
    return true;
}

/* An array is often filled by one loop and read by another, so each loop counts on the other's being unrolled too. */
static uint32_t splittability(UnrollCost *cost, Inst *variable)
{
    Arena *scratch = cost->trip->aliases->pass->scratch;
    if (number_get(&cost->splittables, variable) == NOT_ASKED) {
        Uses uses = {0};
        collect_pointer_uses(scratch, variable, &uses);
        bool splittable = true;
        bool is_table = true;
        for_each(Operand, use, uses) {
            splittable &= derives_pointer(use) || is_plain_access(use);
            is_table &= use->user->op != SpvOpStore || (use->def == variable && is_constant(arg(use->user, 1)));
            for (uint32_t i = 1; is_access_chain(use->user) && i < use->user->count; i++)
                splittable &= follows_counter(arg(use->user, i));
        }
        number_set(scratch, &cost->splittables, variable,
                   !splittable ? NOT_SPLITTABLE
                   : is_table  ? SPLITTABLE_TABLE
                               : SPLITTABLE);
    }
    return number_get(&cost->splittables, variable);
}

/* Whether the pointer leads to a known part of a table that folds, or of a variable that will be promoted. */
static bool leaves_memory(UnrollCost *cost, Inst *pointer)
{
    AccessPath path = path_of(pointer);
    if (path.root->op != SpvOpVariable)
        return false;
    bool is_dynamic = false;
    for (uint32_t i = 0; i < path.depth; i++) {
        if (!trip_constant(cost->trip, path.indexes[i]))
            return false;
        is_dynamic |= !is_constant(path.indexes[i]);
    }
    if (path.root->count > 1 && memory_of(cost->trip->aliases, path.root)->is_read_only)
        return true;
    uint32_t answer = path.root->block ? splittability(cost, path.root) : NOT_SPLITTABLE;
    cost->splits_variable |= answer == SPLITTABLE && is_dynamic;
    return answer != NOT_SPLITTABLE;
}

static bool varies(UnrollCost *cost, const Inst *inst)
{
    if (inst->op == SpvOpPhi || !inst->type ||
        (ir_traits(inst) & TRAITS_MAY_DO_ANYTHING && !is_read_only_load(cost->trip->aliases, inst)))
        return true;
    for_each_operand(operand, inst) {
        const Inst *def = operand->def;
        if (def && loop_contains(cost->trip->loop, def->block) &&
            (def->op == SpvOpPhi || number_get(&cost->varies, def)))
            return true;
    }
    return false;
}

static bool disappears(UnrollCost *cost, Inst *inst)
{
    if (inst->type && trip_constant(cost->trip, inst))
        return true;
    if (inst->op == SpvOpLoad || inst->op == SpvOpStore)
        return leaves_memory(cost, arg(inst, 0));
    return is_access_chain(inst) && leaves_memory(cost, inst);
}

static uint32_t ways_in(const Trip *trip, const Block *block)
{
    uint32_t ways = 0;
    for_each_pred(pred, block)
        ways += pred->block->index >= block->index || trip_may_take(trip, pred->block, pred->slot);
    return ways;
}

uint32_t unrolled_block_cost(UnrollCost *cost, const Block *block, bool is_first_trip)
{
    const Trip *trip = cost->trip;
    uint32_t size = 0;
    /* A block with one way in and one way on joins its neighbours. */
    uint32_t ways = block == trip->loop->header ? 1 : ways_in(trip, block);
    if (ways > 1) {
        size += ways;
        for_each_phi(phi, block)
            size += !trip_constant(trip, phi);
    }
    if (block->succs.count != 1 && trip_visit(trip, block).taken_slot == ANY_SLOT)
        size += 2 + block->succs.count;
    for (Inst *inst = block->body.first; inst != terminator(block); inst = inst->next) {
        bool differs = varies(cost, inst);
        number_set(trip->aliases->pass->scratch, &cost->varies, inst, differs);
        size += (differs || is_first_trip) && !disappears(cost, inst);
    }
    return size;
}
