/* The true value of each slot through one function: after each update, and at each join where updates meet. A join
 * keeps the value that all its predecessors agree on, and is otherwise gone, unless a phi holds the value. Then a
 * hint follows, or phis.c finds it.
 *
 * Joins are placed only around the extent of blocks where the slot is updated or seen. Otherwise a local in each of N
 * nested arms would cost N joins. */
#include "debuginfo/lower/lowering.h"

#include "spirv/ir/cfg.h"

#include <assert.h>

typedef struct Solver {
    Lowering *lowering;
    Arena *arena;
    Facts facts;
    VEC(Slot *) slots;
    Reaching reaching;
    PhiFinder phi_finder;
    uint32_t *earliest; /* see find_earliest_headers() */
} Solver;

bool same_fact(const Fact *a, const Fact *b)
{
    if (!a || !b || !a->value)
        return !(a && a->value) && !(b && b->value);
    return a->value == b->value && a->is_address == b->is_address && a->expression == b->expression;
}

static void add_fact(Solver *solver, const Update *update, uint32_t slot_index, Salvaged found)
{
    Inst *value = found.value;
    Track *track = update->track;
    Slot *slot = track->slots ? &track->slots[slot_index] : NULL;
    /* A slot starts as gone. To say so again of each part of a large variable would cost the size of its type. */
    if (slot && !slot->first && !value && !update->speaker && track_layout(track)->slots.count > FEW_SLOTS) {
        slot->was_assigned_unseen = true;
        return;
    }
    Fact *fact = arena_alloc_raw(solver->arena, sizeof *fact);
    *fact = (Fact){
        .value = value, .slot = slot, .slot_index = slot_index, .track = track, .block = update->position->block};
    fact->is_address = found.is_address;
    fact->expression = value ? update->expression : NULL;
    fact->is_stated = update->speaker && !track->is_shared;
    vec_push(solver->arena, solver->facts.of_updates, fact);
    if (!slot)
        return;
    if (!slot->first)
        vec_push(solver->arena, solver->slots, slot);
    *(slot->last ? &slot->last->next_of_slot : &slot->first) = fact;
    slot->last = fact;
    slot->is_ever_known |= value != NULL;
}

static void expand(Solver *solver, const Update *update, const Part *part) // NOLINT(misc-no-recursion): DEEPEST_PATH
{
    bool is_hint = update->kind == UPDATE_HINT;
    if (part->is_split) {
        for (const Part *child = part->children; child && (!is_hint || hint_descends(part)); child = child->next)
            expand(solver, update, child);
        return;
    }
    bool is_slot = !part->parent || part->parent->is_split;
    Salvaged found = is_slot ? value_of_part(solver->lowering, update, part) : (Salvaged){0};
    if (!is_hint || (found.value && !part->holds_memory))
        add_fact(solver, update, part->slot, found);
}

static void add_facts(Solver *solver, const Update *update)
{
    Track *track = update->track;
    Layout *layout = track_layout(track);
    const Part *part = update->part;
    bool is_hint = update->kind == UPDATE_HINT;
    if (is_hint && part->is_split && !hint_descends(part))
        return;
    if (layout->is_abridged) {
        if (part->slot_count <= FEW_SLOTS)
            expand(solver, update, part);
        else if (!is_hint)
            add_fact(solver, update, EVERY_SLOT, (Salvaged){0});
        return;
    }
    uint64_t new_slots = track->slots ? 0 : layout->slots.count;
    uint64_t cost = (uint64_t)part->slot_count * COST_OF_FACT + new_slots * COST_OF_SLOT;
    if (!budget_spend(&solver->lowering->budget, &layout->account, cost))
        return;
    if (!track->slots)
        track->slots = NEW_ARRAY(solver->arena, Slot, layout->slots.count);
    expand(solver, update, part);
}

/* Optimistic: a predecessor that is still unsolved agrees with anything. Returns whether the join changed. */
static bool meet(Solver *solver, Fact *join)
{
    static const Fact never_assigned = {.is_stated = true};
    const Fact *agreed = join->is_unsolved ? NULL : join;
    bool is_stated = join->is_unsolved || join->is_stated;
    bool agrees = true;
    Blocks preds = reaching_sample_predecessors(&solver->reaching, join->block);
    for (uint32_t i = 0; i < preds.count && agrees; i++) {
        const Fact *incoming = fact_at_exit(&solver->reaching, preds.items[i]);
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

static Fact *add_join(Solver *solver, Slot *slot, Block *block)
{
    Fact *join = arena_alloc_raw(solver->arena, sizeof *join);
    *join = (Fact){.is_join = true,
                   .slot = slot,
                   .slot_index = slot->first->slot_index,
                   .track = slot->first->track,
                   .block = block,
                   .next_in_block = solver->facts.joins[block->index]};
    return solver->facts.joins[block->index] = join;
}

/* A loop around the whole extent has assigned nothing on its first trip, so if any fact comes round, the slot is gone
 * at the header. That one join stands for all those on the way there, and in the loops outside. */
static void join_at_outer_header(Solver *solver, Slot *slot, Block *header)
{
    bool comes_round = false;
    bool is_stated = true;
    for (const Fact *fact = slot->first; fact; fact = fact->next_of_slot) {
        bool ends_block = !fact->next_of_slot || fact->next_of_slot->block != fact->block;
        if (ends_block && solver->earliest[fact->block->index] <= header->index) {
            comes_round = true;
            is_stated &= fact->is_stated && !fact->value;
        }
    }
    if (!comes_round)
        return;
    Fact *join = add_join(solver, slot, header);
    join->is_stated = is_stated;
    join->is_final = true;
    reaching_define(&solver->reaching, header, join);
}

/* Control comes back into the extent by a loop that starts inside it, or by one around all of it. Returns whether any
 * join is left to solve. */
static bool place_joins(Solver *solver, Slot *slot)
{
    Reaching *reaching = &solver->reaching;
    const Track *track = slot->first->track;
    Extent extent = track->extent;
    Block *loop = inner_loop(extent.last);
    uint32_t end = extent.last->index + 1;
    for (; loop && loop->index > extent.first->index; loop = loop->loop)
        end = cfg_construct_end(loop);
    if (!solver->lowering->info->module->structured) {
        loop = NULL;
        end = UINT32_MAX;
    }
    reaching_reset(reaching);
    if (loop)
        join_at_outer_header(solver, slot, loop);
    for (Fact *fact = slot->first; fact; fact = fact->next_of_slot)
        reaching_define(reaching, fact->block, fact);

    LoweringBudget *budget = &solver->lowering->budget;
    WorkQuota *account = &track_layout(track)->account;
    uint64_t affordable = budget_left(budget, account) / COST_OF_FACT;
    uint64_t joins = reaching_solve_within(reaching, loop ? loop->index + 1 : 0, end, affordable);
    return joins && budget_spend(budget, account, joins * COST_OF_FACT);
}

static void solve_joins(Solver *solver, Slot *slot)
{
    assert(slot->first);
    if (!place_joins(solver, slot))
        return;
    Reaching *reaching = &solver->reaching;
    Reach *reaches = reaching->reaches.items;
    uint64_t *order = arena_alloc_raw(solver->arena, reaching->reaches.count * sizeof *order);
    uint32_t count = 0;
    for (uint32_t i = 0; i < reaching->reaches.count; i++) {
        if (!reaches[i].is_join)
            continue;
        Block *block = reaches[i].block;
        Fact *join = reaches[i].at_entry = add_join(solver, slot, block);
        join->is_unsolved = true;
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
    solver->phi_finder.steps_left = 0;
    for (uint32_t i = 0; i < count; i++)
        find_phi(&solver->phi_finder, reaches[(uint32_t)order[i]].at_entry);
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
    if (value && first->is_address && !slot->was_assigned_unseen &&
        (is_variable(value) || value->op == SpvOpFunctionParameter))
        slot->resident = value;
    return value != NULL;
}

Facts solve_facts(Lowering *lowering, FunctionState *function)
{
    Solver solver = {.lowering = lowering, .arena = lowering->arena};
    solver.facts.joins = NEW_ARRAY(solver.arena, Fact *, function->function->blocks.count);
    vec_reserve(solver.arena, solver.facts.of_updates, function->updates.count);
    for (uint32_t i = 0; i < function->updates.count; i++) {
        Update *update = &function->updates.items[i];
        update->first_fact = solver.facts.of_updates.count;
        if (update->track)
            add_facts(&solver, update);
    }
    bool can_join = solver.slots.count && function->function->blocks.count > 1;
    if (can_join) {
        reaching_init(&solver.reaching, solver.arena, function->function);
        solver.phi_finder =
            (PhiFinder){.salvager = &lowering->salvager, .arena = solver.arena, .reaching = &solver.reaching};
        find_extents(lowering->info, function);
        solver.earliest = find_earliest_headers(solver.arena, function->function);
    }
    for_each(Slot, slot, solver.slots) {
        if (needs_joins(slot) && can_join)
            solve_joins(&solver, slot);
    }
    return solver.facts;
}
