/* Chooses the granularity at which each variable is described.
 *
 * RenderDoc's versions disagree about a partial value laid over a whole one, so a variable is cut into slots once, and
 * each DebugValue names exactly one slot. A whole vector cannot be shown by components, nor a dead one as a whole, so
 * the cut is the one that shows the most scalars at the most stops, going by a rough run through the code in binary
 * order. */
#include "debuginfo/lower/lowering.h"

enum {
    /* Parts with more scalars than this are taken apart only where the source assigns their parts. */
    LARGEST_EXPLORED = 256,
    /* A large part stays whole if splitting would multiply its updates by more than this. */
    MOST_GROWTH = 16,
    /* A part with more children than this gets them all only while there are parts to spare. A type's size is no
     * measure of the module's. */
    WIDEST_ALWAYS_FILLED = 256,
    MOST_INSERTS_FOLLOWED = 4,
};

static void add_children(Part *part, Part *children, uint32_t first_index, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        children[i] = (Part){.shape = shape_part(part->shape, first_index + i),
                             .parent = part,
                             .next = part->children,
                             .index = first_index + i,
                             .depth = part->depth + 1};
        part->children = &children[i];
    }
    for (; part; part = part->parent)
        part->descendants += count;
}

/* The key is an address, but nothing is ever read in the table's order. */
static Part *lone_child(Lowering *lowering, Part *part, uint32_t index)
{
    Probe probe = table_probe(hash_mix(hash_mix(0, (uint32_t)(uintptr_t)part), index));
    for (uint32_t place; (place = table_next(&lowering->lone_parts_by_key, &probe));) {
        Part *child = lowering->lone_parts.items[place - 1];
        if (child->parent == part && child->index == index)
            return child;
    }
    add_children(part, NEW(lowering->arena, Part), index, 1);
    vec_push(lowering->arena, lowering->lone_parts, part->children);
    table_add(lowering->arena, &lowering->lone_parts_by_key, probe.hash, lowering->lone_parts.count);
    return part->children;
}

Part *part_child(Lowering *lowering, Part *part, uint32_t index)
{
    uint32_t count = part->shape->count;
    if (index >= count || part->depth == DEEPEST_PATH)
        return NULL;
    uint32_t spares_needed = count > WIDEST_ALWAYS_FILLED ? count : 0;
    if (!part->children && spares_needed <= lowering->spare_parts) {
        lowering->spare_parts -= spares_needed;
        add_children(part, arena_alloc_raw(lowering->arena, count * sizeof(Part)), 0, count);
        part->has_all_children = true;
    }
    return part->has_all_children ? &part->children[index] : lone_child(lowering, part, index);
}

IndexPath path_between(const Part *from, const Part *to, uint32_t *room)
{
    IndexPath path = {room, to->depth - from->depth};
    for (; to != from; to = to->parent)
        room[to->depth - from->depth - 1] = to->index;
    return path;
}

bool hint_descends(const Part *part)
{
    return part->shape->leaves <= LARGEST_EXPLORED;
}

Salvaged value_of_part(Lowering *lowering, const Update *update, const Part *part)
{
    Salvager *salvager = &lowering->salvager;
    bool is_whole = part == update->part;
    if (!update->value || ((update->expression || update->kind == UPDATE_MEMORY) && !is_whole))
        return (Salvaged){0};
    if (update->kind == UPDATE_MEMORY)
        return is_available(salvager, update->value, update->position)
                   ? (Salvaged){.value = update->value, .is_address = true}
                   : (Salvaged){0};
    uint32_t room[2 * DEEPEST_PATH];
    IndexPath path = {room, update->value_path.depth};
    for (uint32_t i = 0; i < path.depth; i++)
        room[i] = update->value_path.indexes[i];
    path.depth += path_between(update->part, part, room + path.depth).depth;
    Salvaged found = salvage(salvager, update->value, path, update->position);
    /* An expression is about the value, and not its address. */
    return found.is_address && update->expression ? (Salvaged){0} : found;
}

// NOLINTBEGIN(misc-no-recursion): parts nest at most DEEPEST_PATH deep

static void explore(Lowering *lowering, const Update *update, Part *part)
{
    if (!part->shape->count || !value_of_part(lowering, update, part).composed)
        return;
    for (uint32_t i = 0; i < part->shape->count; i++) {
        Part *child = part_child(lowering, part, i);
        if (child)
            explore(lowering, update, child);
    }
}

/* Of a large value that no id holds, the parts that were assigned last can still be shown. */
static void explore_inserts(Lowering *lowering, const Update *update)
{
    bool is_composed = !update->value_path.depth && value_of_part(lowering, update, update->part).composed;
    Inst *value = is_composed ? trusted_value(update->value) : NULL;
    for (uint32_t i = 0; i < MOST_INSERTS_FOLLOWED && value && value->op == SpvOpCompositeInsert; i++) {
        Part *part = update->part;
        for (uint32_t k = 2; part && k < value->count; k++)
            part = part_child(lowering, part, literal(value, k));
        value = arg(value, 1) ? trusted_value(arg(value, 1)) : NULL;
    }
}

void note_update(Lowering *lowering, const Update *update)
{
    Part *part = update->part;
    part->updates += update->kind != UPDATE_HINT;
    part->is_named = true;
    part->in_memory |= update->kind == UPDATE_MEMORY;
    part->holds_memory |= part->in_memory;
    for (Part *outer = part->parent; outer; outer = outer->parent) {
        outer->inner_updates++;
        outer->holds_memory |= part->in_memory;
    }
    if (update->kind == UPDATE_ASSIGN && part->shape->leaves <= LARGEST_EXPLORED)
        explore(lowering, update, part);
    else if (update->kind == UPDATE_ASSIGN)
        explore_inserts(lowering, update);
}

static bool may_split(const Part *part)
{
    uint64_t parts = part->descendants;
    bool too_costly =
        part->shape->leaves > LARGEST_EXPLORED && part->updates * parts > MOST_GROWTH * (part->inner_updates + parts);
    return part->children && !part->in_memory && !too_costly;
}

static void set_available(Part *part, bool available, uint32_t now)
{
    if (part->available)
        part->score += (uint64_t)part->shape->leaves * (now - part->since);
    part->available = available;
    part->was_known |= available;
    part->since = now;
}

static void score_inwards(Lowering *lowering, const Update *update, Part *part, uint32_t now)
{
    Salvaged found = value_of_part(lowering, update, part);
    /* A pointer that RenderDoc cannot follow scores nothing, so that it never hides the parts that RenderDoc can show.
     */
    bool scores =
        found.value && (!found.is_address || update->kind == UPDATE_MEMORY || renderdoc_can_follow(found.value));
    if (update->kind != UPDATE_HINT || (scores && !part->holds_memory))
        set_available(part, scores, now);
    part->was_known |= found.value && !part->holds_memory;
    if (!may_split(part) || (update->kind == UPDATE_HINT && !hint_descends(part)))
        return;
    for (Part *child = part->children; child; child = child->next)
        score_inwards(lowering, update, child, now);
}

/* Leaves in `score` the best that this part can do. */
static void choose_cut(Part *part, uint32_t now, bool inside_named)
{
    inside_named |= part->is_named;
    set_available(part, false, now);
    if (!may_split(part))
        return;
    uint64_t split_score = 0;
    bool inside_was_known = false;
    for (Part *child = part->children; child; child = child->next) {
        choose_cut(child, now, inside_named);
        split_score += child->score;
        inside_was_known |= child->was_known;
    }
    /* Stores to a part in memory leave no records, so a slot around it could not be kept true. */
    part->is_split =
        split_score > part->score || part->holds_memory || !inside_named || (inside_was_known && !part->was_known);
    part->was_known |= inside_was_known;
    if (part->is_split)
        part->score = split_score;
}

static void number_slots(Lowering *lowering, Layout *layout, Part *part, bool inside_slot)
{
    uint32_t earlier = layout->slots.count;
    part->is_split &= !inside_slot;
    if (!part->is_split && !inside_slot)
        vec_push(lowering->arena, layout->slots, part);
    part->slot = layout->slots.count - 1;
    for (Part *child = part->children; child; child = child->next)
        number_slots(lowering, layout, child, !part->is_split);
    part->slot_count = part->is_split ? layout->slots.count - earlier : 1;
}

// NOLINTEND(misc-no-recursion)

static void score_update(Lowering *lowering, const Update *update)
{
    if (!update->track)
        return;
    Layout *layout = track_layout(update->track);
    if (!layout->root.children)
        return;
    uint32_t now = layout->clock_scope->clock;
    /* Where a part needs a phi, the paths disagree about all that holds it too. */
    bool changes = update->kind != UPDATE_HINT || update->value->op == SpvOpPhi;
    for (Part *outer = update->part->parent; outer && changes; outer = outer->parent)
        set_available(outer, false, now);
    score_inwards(lowering, update, update->part, now);
}

/* A scope's clock counts the places inside it where a debugger would stop. */
static void score_function(Lowering *lowering, const FunctionState *function)
{
    uint32_t next = 0;
    const Location *last = location_of(lowering->info, 0);
    for_each_block(block, function->function) {
        for_each_inst(inst, block) {
            while (next < function->updates.count && function->updates.items[next].position == inst)
                score_update(lowering, &function->updates.items[next++]);
            const Location *location = location_of(lowering->info, inst->location);
            if (!location->source || (location->line == last->line && location->site == last->site))
                continue;
            last = location;
            for (const Site *site = location->site; site; site = site->parent)
                site->scope->clock++;
        }
    }
}

void choose_layouts(Lowering *lowering)
{
    for (uint32_t i = 0; i < lowering->info->module->functions.count; i++)
        score_function(lowering, &lowering->functions[i]);
    for_each(Variable, variable, lowering->info->variables) {
        if (!variable->layout)
            continue;
        Layout *layout = layout_of(lowering, variable);
        if (!layout->chosen) {
            layout->chosen = true;
            choose_cut(&layout->root, layout->clock_scope->clock, false);
            number_slots(lowering, layout, &layout->root, false);
        }
    }
}
