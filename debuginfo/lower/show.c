/* Decides which DebugValues to write. Debuggers read them in two ways, and both must give the truth:
 *
 *  - along the executed path, where a variable shows the last entry that ran in its own inlined copy;
 *  - statically, as RenderDoc does, where it shows the last entry above in the binary, from any path and any copy.
 *
 * So the walk goes in binary order, and before each instruction it restates each slot in scope whose true fact has not
 * been stated on every path, or differs from the last entry above. Truth follows the dominator tree: each block logs
 * its changes, and moving to the next block undoes and redoes logs. Only slots that changed are looked at. */
#include "debuginfo/lower/lowering.h"

#include "spirv/ir/cfg.h"

/* To what a view has stated of a slot or, if `view` is NULL, to the truth of the slot that `after` is about. */
typedef struct Change {
    const Fact *before;
    const Fact *after;
    View *view;
    uint32_t slot;
} Change;

typedef struct LogRange {
    uint32_t start;
    uint32_t end;
} LogRange;

typedef struct ValuePlacement {
    Lowering *lowering;
    Arena *arena;
    FunctionState *function;
    Facts facts;
    uint32_t next_update;
    VEC(Change) log;
    LogRange *ranges; /* by block index */
    Block *block;     /* the last reachable one */
    bool is_final;    /* it dominates all that follows, so nothing so far will be undone */
    Blocks descent;
    const Site *settled;   /* where nothing is left to state */
    const Inst *last_inst; /* of the function's reachable code */
    const Inst *previous;
} ValuePlacement;

static void enqueue(ValuePlacement *placement, View *view)
{
    if (!view->is_queued)
        vec_push(placement->arena, view->site->queue, view);
    view->is_queued = true;
    placement->settled = NULL;
}

/* A view that has missed more changes than it has slots stops listening, and compares them all when it is next in
 * scope. That keeps a variable that many inlined calls share from costing its updates times its calls. */
static void notify_subscribers(ValuePlacement *placement, Track *track, uint32_t slot)
{
    uint32_t slot_count = track_layout(track)->slots.count;
    for (View **link = &track->subscribers; *link;) {
        View *view = *link;
        enqueue(placement, view);
        if (view->changed.count < slot_count) {
            vec_push(placement->arena, view->changed, slot);
            link = &view->next_subscriber;
        } else {
            view->is_subscribed = false;
            *link = view->next_subscriber;
        }
    }
}

static void set_truth(ValuePlacement *placement, const Fact *about, const Fact *truth)
{
    about->slot->truth = truth;
    notify_subscribers(placement, about->track, about->slot_index);
}

static void apply(ValuePlacement *placement, const Change *change, const Fact *fact)
{
    View *view = change->view;
    if (!view) {
        set_truth(placement, change->after, fact);
        return;
    }
    view->stated[change->slot] = fact;
    vec_push(placement->arena, view->changed, change->slot);
    enqueue(placement, view);
}

static void log_change(ValuePlacement *placement, Change change)
{
    if (!placement->is_final)
        vec_push(placement->arena, placement->log, change);
}

static void learn(ValuePlacement *placement, const Fact *fact)
{
    const Fact *truth = fact->slot->truth;
    if (!fact->is_join && truth && same_fact(truth, fact))
        return;
    log_change(placement, (Change){.before = truth, .after = fact});
    set_truth(placement, fact, fact);
}

static void enter_block(ValuePlacement *placement, Block *block)
{
    if (placement->block)
        placement->ranges[placement->block->index].end = placement->log.count;
    Block *common = placement->block;
    for (; common && !dominates(common, block); common = common->idom) {
        LogRange range = placement->ranges[common->index];
        for (uint32_t i = range.end; i-- > range.start;)
            apply(placement, &placement->log.items[i], placement->log.items[i].before);
    }
    for (Block *between = block->idom; between != common; between = between->idom)
        vec_push(placement->arena, placement->descent, between);
    while (placement->descent.count) {
        LogRange range = placement->ranges[vec_pop(placement->descent)->index];
        for (uint32_t i = range.start; i < range.end; i++)
            apply(placement, &placement->log.items[i], placement->log.items[i].after);
    }
    placement->block = block;
    uint32_t blocks_left = entry_block(block->function)->tree_end - block->index;
    placement->is_final = block->tree_end - block->tree_start == blocks_left;
    if (placement->is_final)
        placement->log.count = 0;
    placement->ranges[block->index].start = placement->log.count;
    for (const Fact *join = placement->facts.joins[block->index]; join; join = join->next_in_block) {
        if (join->track->has_abridged_view)
            abridge_join(placement->lowering, join);
        learn(placement, join);
    }
}

static const Slot *slot_of(const View *view, uint32_t index)
{
    return view->track && view->track->slots ? &view->track->slots[index] : NULL;
}

static bool is_due(const View *view, uint32_t index)
{
    const Slot *slot = slot_of(view, index);
    const Fact *truth = slot ? slot->truth : NULL;
    const Fact *shown = view->variable->shown ? view->variable->shown[index] : NULL;
    /* Where only some paths have declared a variable's memory, it may as well stay mapped, unless a statement has ended
     * it on those too. */
    if (truth && truth->is_join && !truth->value && slot->resident)
        return shown && shown->value && (shown->value != slot->resident || view->was_stated_gone);
    /* No path has a value to end. The variable's first entry is still written, to say that it exists. */
    if (slot && !slot->is_ever_known && view->variable->shown)
        return !same_fact(NULL, shown);
    const Fact *stated = view->stated ? view->stated[index] : NULL;
    bool is_unstated = truth && !truth->is_stated && stated != truth && !(slot->resident && same_fact(stated, truth));
    return is_unstated || !same_fact(truth, shown);
}

void show_entry(Lowering *lowering, const View *view, uint32_t slot, const Fact *fact)
{
    Variable *variable = view->variable;
    const Layout *layout = layout_of(lowering, variable);
    Emitter *emitter = &lowering->emitter;
    uint32_t room[DEEPEST_PATH];
    emit_line(emitter, location_of(lowering->info, 0));
    emit_scope(emitter, view->site->site);
    emit_fact(emitter, variable, path_between(&layout->root, layout->slots.items[slot], room), fact);
    variable->entries++;
    lowering->budget.entries++;
    if (fact && fact->value) {
        lowering->shown_variables += !variable->has_shown_value && !variable->global;
        variable->has_shown_value = variable->scope->shows_values = true;
    }
}

static void state_slot(ValuePlacement *placement, View *view, uint32_t index)
{
    Variable *variable = view->variable;
    const Layout *layout = layout_of(placement->lowering, variable);
    uint64_t new_slots = view->stated ? 0 : layout->slots.count;
    if (!budget_spend(&placement->lowering->budget, &variable->account, COST_OF_ENTRY + new_slots * COST_OF_SLOT))
        return;
    const Slot *slot = slot_of(view, index);
    const Fact *truth = slot ? slot->truth : NULL;
    show_entry(placement->lowering, view, index, truth);
    if (!variable->shown)
        variable->shown = NEW_ARRAY(placement->arena, const Fact *, layout->slots.count);
    variable->shown[index] = truth;
    view->was_stated_gone |= same_fact(truth, NULL);
    if (!view->stated)
        view->stated = NEW_ARRAY(placement->arena, const Fact *, layout->slots.count);
    log_change(placement, (Change){view->stated[index], truth, view, index});
    view->stated[index] = truth;
}

/* Keeps a statement of the input's where it was, so that reading and writing a module changes nothing. A declaration
 * that unrolling has repeated is dropped. */
static void restate_input(ValuePlacement *placement, View *view, const Fact *fact)
{
    uint32_t index = fact->slot_index;
    if (fact->is_address && view->stated && view->stated[index] == fact->slot->truth &&
        same_fact(view->variable->shown[index], fact))
        return;
    if (view->variable->scope->shown_site != view->site)
        view->variable->scope->shown_site = NULL;
    placement->settled = NULL;
    state_slot(placement, view, index);
}

static void state_view(ValuePlacement *placement, View *view, bool every_slot)
{
    view->is_queued = false;
    if (!view->variable->layout || view->variable->is_abridged)
        return;
    bool subscribes = view->track && !view->is_subscribed;
    every_slot |= subscribes;
    uint64_t count = every_slot ? layout_of(placement->lowering, view->variable)->slots.count : view->changed.count;
    if (!budget_spend(&placement->lowering->budget, &view->variable->account, count * COST_OF_SLOT))
        return;
    if (subscribes) {
        view->is_subscribed = true;
        view->next_subscriber = view->track->subscribers;
        view->track->subscribers = view;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = every_slot ? i : view->changed.items[i];
        if (is_due(view, index))
            state_slot(placement, view, index);
    }
    view->changed.count = 0;
}

/* States what is due for the variables that are visible from `innermost`. */
static void visit(ValuePlacement *placement, Site *innermost)
{
    if (innermost == placement->settled)
        return;
    for (Site *site = innermost; site; site = site->parent) {
        Scope *scope = site->scope;
        if (!scope->variables.count)
            continue;
        SiteState *state = site_state(placement->lowering, placement->function, site);
        if (scope->shown_site != state) {
            /* RenderDoc keeps one list for all copies of a scope, and it holds another copy's values. */
            scope->shown_site = state;
            for (uint32_t i = 0; i < scope->variables.count; i++)
                state_view(placement, &state->views[i], true);
        } else {
            for_each(View, view, state->queue)
                state_view(placement, view, false);
        }
        state->queue.count = 0;
    }
    placement->settled = innermost;
}

static bool sees(const Site *inner, const Site *outer)
{
    while (inner && inner->scope->depth > outer->scope->depth)
        inner = inner->parent;
    return inner == outer;
}

/* An assignment in a scope that has no code left after it is still stated, for those who step by instruction. */
static void apply_updates(ValuePlacement *placement, const Inst *inst, Site *destination)
{
    const FunctionState *function = placement->function;
    Site *owed = NULL;
    for (; placement->next_update < function->updates.count; placement->next_update++) {
        const Update *update = &function->updates.items[placement->next_update];
        if (update->position != inst)
            break;
        if (update->site && owed && !sees(update->site, owed)) {
            visit(placement, owed);
            owed = NULL;
        }
        owed = update->site && !update->speaker ? update->site : owed;
        bool is_last = placement->next_update + 1 == function->updates.count;
        uint32_t end = is_last ? placement->facts.of_updates.count : update[1].first_fact;
        for (uint32_t i = update->first_fact; i < end; i++) {
            const Fact *fact = placement->facts.of_updates.items[i];
            if (fact->track->has_abridged_view)
                abridge_fact(placement->lowering, update, fact);
            if (!fact->slot)
                continue;
            learn(placement, fact);
            if (update->speaker && !update->speaker->variable->is_abridged)
                restate_input(placement, update->speaker, fact);
        }
    }
    if (owed && !sees(destination, owed))
        visit(placement, owed);
}

/* RenderDoc keeps a value visible only as far as its own scope appears, so a scope is reopened after its last child. */
static void reopen_scopes(ValuePlacement *placement, const Inst *inst, const Site *next)
{
    const Site *innermost = location_of(placement->lowering->info, inst->location)->site;
    const Site *site = innermost ? innermost->parent : NULL;
    for (; site && site->scope->last_inst == inst; site = site->parent) {
        if (site->scope->shows_values && site != next)
            emit_scope(&placement->lowering->emitter, site);
    }
}

/* For the scopes that control leaves on its way to `next`. */
static void note_last_inst(ValuePlacement *placement, const Inst *inst, const Site *next)
{
    const Site *site = inst ? location_of(placement->lowering->info, inst->location)->site : NULL;
    for (; site; site = site->parent) {
        while (next && next->scope->depth > site->scope->depth)
            next = next->parent;
        if (next == site)
            return;
        site->scope->last_inst = inst;
    }
}

static void find_last_insts(ValuePlacement *placement)
{
    const DebugInfo *info = placement->lowering->info;
    for_each_block(block, placement->function->function) {
        if (!block->reachable)
            break;
        for_each_inst(inst, block) {
            const Inst *last = placement->last_inst;
            const Site *site = location_of(info, inst->location)->site;
            if (last && location_of(info, last->location)->site != site)
                note_last_inst(placement, last, site);
            placement->last_inst = inst;
        }
    }
    note_last_inst(placement, placement->last_inst, NULL);
}

void show_begin_function(Lowering *lowering, FunctionState *function)
{
    ValuePlacement *placement = lowering->writer = NEW(lowering->arena, ValuePlacement);
    *placement = (ValuePlacement){.lowering = lowering, .arena = lowering->arena, .function = function};
    for_each(SiteState, state, function->sites)
        state->site->state = state;
    placement->facts = solve_facts(lowering, function);
    placement->ranges = NEW_ARRAY(placement->arena, LogRange, function->function->blocks.count);
    find_last_insts(placement);
    if (lowering->abridger)
        abridge_begin_function(lowering, function);
}

void show_before_inst(Lowering *lowering, Inst *inst)
{
    ValuePlacement *placement = lowering->writer;
    if (!inst->block->reachable) {
        /* A stub may be all that follows the last instruction that can run, so its scopes are reopened here. */
        if (placement->previous)
            reopen_scopes(placement, placement->previous, NULL);
        placement->previous = NULL;
        return;
    }
    Site *site = location_of(lowering->info, inst->location)->site;
    if (placement->previous && location_of(lowering->info, placement->previous->location)->site != site)
        reopen_scopes(placement, placement->previous, site);
    placement->previous = inst;
    if (inst->block != placement->block)
        enter_block(placement, inst->block);
    apply_updates(placement, inst, site);
    if (lowering->abridger)
        abridge_before_inst(lowering, inst);
    visit(placement, site);
    if (inst == placement->last_inst)
        reopen_scopes(placement, inst, NULL);
}
