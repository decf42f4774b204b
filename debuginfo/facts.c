/* The true value of each slot through one function: after each update, and at each join where updates meet. A join
 * keeps the value that all its predecessors agree on, and is otherwise gone. Where a phi holds the value, a hint
 * follows. */
#include "debuginfo/lowering.h"

#include "spirv/cfg.h"
#include "spirv/reaching.h"

#include <assert.h>

typedef struct Solver {
    Lowering *lowering;
    Arena *arena;
    Facts facts;
    VEC(Slot *) slots;
    Reaching reaching;
} Solver;

bool same_fact(const Fact *a, const Fact *b)
{
    if (!a || !b || !a->value)
        return !(a && a->value) && !(b && b->value);
    return a->value == b->value && a->is_address == b->is_address && a->expression == b->expression;
}

static void add_fact(Solver *solver, const Update *update, uint32_t slot_index, Inst *value)
{
    Track *track = update->track;
    if (!track->slots)
        track->slots = NEW_ARRAY(solver->arena, Slot, track_layout(track)->slots.count);
    Slot *slot = &track->slots[slot_index];
    Fact *fact = arena_alloc_raw(solver->arena, sizeof *fact);
    *fact = (Fact){
        .value = value, .slot = slot, .slot_index = slot_index, .track = track, .block = update->position->block};
    fact->is_address = value && update->kind == UPDATE_MEMORY;
    fact->expression = value ? update->expression : NULL;
    fact->is_stated = update->speaker && !track->is_shared;
    if (!slot->first)
        vec_push(solver->arena, solver->slots, slot);
    *(slot->last ? &slot->last->next_of_slot : &slot->first) = fact;
    slot->last = fact;
    vec_push(solver->arena, solver->facts.of_updates, fact);
}

static Inst *slot_value(Solver *solver, const Update *update, const Part *part)
{
    Salvager *salvager = &solver->lowering->salvager;
    bool is_whole = part == update->part;
    if (update->kind == UPDATE_MEMORY)
        return is_whole && is_available(salvager, update->value, update->position) ? update->value : NULL;
    if (!update->value || (update->expression && !is_whole))
        return NULL;
    uint32_t room[DEEPEST_PATH];
    return salvage(salvager, update->value, path_between(update->part, part, room), update->position).value;
}

static void expand(Solver *solver, const Update *update, const Part *part) // NOLINT(misc-no-recursion): DEEPEST_PATH
{
    bool is_hint = update->kind == UPDATE_HINT;
    if (part->is_split) {
        for (uint32_t i = 0; i < part->shape->count && (!is_hint || hint_descends(part)); i++)
            expand(solver, update, &part->children[i]);
        return;
    }
    bool is_slot = !part->parent || part->parent->is_split;
    Inst *value = is_slot ? slot_value(solver, update, part) : NULL;
    if (!is_hint || (value && !part->holds_memory))
        add_fact(solver, update, part->slot, value);
}

static const Fact *fact_at_exit(const Solver *solver, const Block *block)
{
    const Reach *reach = reaching_at_exit(&solver->reaching, block);
    return !reach ? NULL : reach->at_exit ? reach->at_exit : reach->at_entry;
}

/* Optimistic: a predecessor that is still unsolved agrees with anything. Returns whether the join changed. */
static bool meet(const Solver *solver, Fact *join)
{
    static const Fact never_assigned = {.is_stated = true};
    const Fact *agreed = join->is_unsolved ? NULL : join;
    bool is_stated = join->is_unsolved || join->is_stated;
    bool agrees = true;
    for (uint32_t i = 0; i < join->block->preds.count && agrees; i++) {
        const Block *pred = predecessor(join->block, i);
        const Fact *incoming = pred->reachable ? fact_at_exit(solver, pred) : join;
        incoming = incoming ? incoming : &never_assigned;
        if (incoming->is_unsolved)
            continue;
        is_stated &= incoming->is_stated;
        agrees = (!agreed || same_fact(agreed, incoming)) && (incoming->value || is_stated);
        agreed = incoming;
    }
    if (!agreed || (!join->is_unsolved && agrees && is_stated == join->is_stated))
        return false;
    join->value = agrees ? agreed->value : NULL;
    join->is_address = agreed->is_address;
    join->expression = agreed->expression;
    join->is_stated = agrees && is_stated;
    join->is_unsolved = false;
    return true;
}

static void solve_joins(Solver *solver, Slot *slot)
{
    assert(slot->first);
    Reaching *reaching = &solver->reaching;
    reaching_reset(reaching);
    for (Fact *fact = slot->first; fact; fact = fact->next_of_slot)
        reaching_define(reaching, fact->block, fact);
    reaching_solve(reaching);

    Reach *reaches = reaching->reaches.items;
    uint64_t *order = arena_alloc_raw(solver->arena, reaching->reaches.count * sizeof *order);
    uint32_t count = 0;
    for (uint32_t i = 0; i < reaching->reaches.count; i++) {
        if (!reaches[i].is_join)
            continue;
        Block *block = reaches[i].block;
        Fact *join = reaches[i].at_entry = arena_alloc_raw(solver->arena, sizeof *join);
        *join = (Fact){.is_join = true,
                       .is_unsolved = true,
                       .slot = slot,
                       .slot_index = slot->first->slot_index,
                       .track = slot->first->track,
                       .block = block,
                       .next_in_block = solver->facts.joins[block->index]};
        solver->facts.joins[block->index] = join;
        order[count++] = (uint64_t)block->index << 32 | i;
    }
    sort_keys(solver->arena, order, count);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            Fact *join = reaches[(uint32_t)order[i]].at_entry;
            if (join->is_unsolved || join->value || join->is_stated)
                changed |= meet(solver, join);
        }
    }
}

/* A slot that is never known needs none. Also notes whether the slot only ever lives in one place. */
static bool needs_joins(Slot *slot)
{
    const Fact *first = slot->first;
    /* Input that came from here starts each inlined copy by ending the last one's memory. */
    while (first->next_of_slot && first->is_stated && !first->value)
        first = first->next_of_slot;
    for (const Fact *fact = first; fact; fact = fact->next_of_slot) {
        if (!same_fact(fact, first))
            return true;
    }
    const Inst *value = first->value;
    if (value && first->is_address && (is_variable(value) || value->op == SpvOpFunctionParameter))
        slot->resident = value;
    return value != NULL;
}

Facts solve_facts(Lowering *lowering, FunctionState *function)
{
    Solver solver = {.lowering = lowering, .arena = lowering->arena};
    solver.facts.joins = NEW_ARRAY(solver.arena, Fact *, function->function->blocks.count);
    for (uint32_t i = 0; i < function->updates.count; i++) {
        Update *update = &function->updates.items[i];
        update->first_fact = solver.facts.of_updates.count;
        if (update->track)
            expand(&solver, update, update->part);
    }
    bool can_join = solver.slots.count && function->function->blocks.count > 1;
    if (can_join)
        reaching_init(&solver.reaching, solver.arena, function->function);
    for_each(Slot, slot, solver.slots) {
        if (needs_joins(slot) && can_join)
            solve_joins(&solver, slot);
    }
    return solver.facts;
}
