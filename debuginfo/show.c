/* Decides which DebugValues to write. Debuggers read them in two ways, and both must give the truth:
 *
 *  - along the executed path, where a variable shows the last entry that ran in its own inlined copy;
 *  - statically, as RenderDoc does, where it shows the last entry above in the binary, from any path and any copy.
 *
 * So the walk goes in binary order, and before each instruction it restates each slot in scope whose true fact has not
 * been stated on every path, or differs from the last entry above. Truth follows the dominator tree: each block logs
 * its changes, and moving to the next block undoes and redoes logs. Only slots that changed are looked at. */
#include "debuginfo/lowering.h"

#include "spirv/cfg.h"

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

typedef struct Shower {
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
} Shower;

static void enqueue(Shower *shower, View *view)
{
    if (!view->is_queued)
        vec_push(shower->arena, view->site->queue, view);
    view->is_queued = true;
    shower->settled = NULL;
}

/* A view that has missed more changes than it has slots stops listening, and compares them all when it is next in
 * scope. That keeps a variable that many inlined calls share from costing its updates times its calls. */
static void notify_subscribers(Shower *shower, Track *track, uint32_t slot)
{
    uint32_t slot_count = track_layout(track)->slots.count;
    for (View **link = &track->subscribers; *link;) {
        View *view = *link;
        enqueue(shower, view);
        if (view->changed.count < slot_count) {
            vec_push(shower->arena, view->changed, slot);
            link = &view->next_subscriber;
        } else {
            view->is_subscribed = false;
            *link = view->next_subscriber;
        }
    }
}

static void set_truth(Shower *shower, const Fact *about, const Fact *truth)
{
    about->slot->truth = truth;
    notify_subscribers(shower, about->track, about->slot_index);
}

static void apply(Shower *shower, const Change *change, const Fact *fact)
{
    View *view = change->view;
    if (!view) {
        set_truth(shower, change->after, fact);
        return;
    }
    view->stated[change->slot] = fact;
    vec_push(shower->arena, view->changed, change->slot);
    enqueue(shower, view);
}

static void log_change(Shower *shower, Change change)
{
    if (!shower->is_final)
        vec_push(shower->arena, shower->log, change);
}

static void learn(Shower *shower, const Fact *fact)
{
    const Fact *truth = fact->slot->truth;
    if (!fact->is_join && truth && same_fact(truth, fact))
        return;
    log_change(shower, (Change){.before = truth, .after = fact});
    set_truth(shower, fact, fact);
}

static void enter_block(Shower *shower, Block *block)
{
    if (shower->block)
        shower->ranges[shower->block->index].end = shower->log.count;
    Block *common = shower->block;
    for (; common && !dominates(common, block); common = common->idom) {
        LogRange range = shower->ranges[common->index];
        for (uint32_t i = range.end; i-- > range.start;)
            apply(shower, &shower->log.items[i], shower->log.items[i].before);
    }
    for (Block *between = block->idom; between != common; between = between->idom)
        vec_push(shower->arena, shower->descent, between);
    while (shower->descent.count) {
        LogRange range = shower->ranges[vec_pop(shower->descent)->index];
        for (uint32_t i = range.start; i < range.end; i++)
            apply(shower, &shower->log.items[i], shower->log.items[i].after);
    }
    shower->block = block;
    uint32_t blocks_left = entry_block(block->function)->tree_end - block->index;
    shower->is_final = block->tree_end - block->tree_start == blocks_left;
    if (shower->is_final)
        shower->log.count = 0;
    shower->ranges[block->index].start = shower->log.count;
    for (const Fact *join = shower->facts.joins[block->index]; join; join = join->next_in_block) {
        if (join->track->has_abridged_view)
            abridge_join(shower->lowering, join);
        learn(shower, join);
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

static void state_slot(Shower *shower, View *view, uint32_t index)
{
    Variable *variable = view->variable;
    const Layout *layout = layout_of(shower->lowering, variable);
    uint64_t new_slots = view->stated ? 0 : layout->slots.count;
    if (!budget_spend(&shower->lowering->budget, &variable->account, COST_OF_ENTRY + new_slots * COST_OF_SLOT))
        return;
    const Slot *slot = slot_of(view, index);
    const Fact *truth = slot ? slot->truth : NULL;
    show_entry(shower->lowering, view, index, truth);
    if (!variable->shown)
        variable->shown = NEW_ARRAY(shower->arena, const Fact *, layout->slots.count);
    variable->shown[index] = truth;
    view->was_stated_gone |= same_fact(truth, NULL);
    if (!view->stated)
        view->stated = NEW_ARRAY(shower->arena, const Fact *, layout->slots.count);
    log_change(shower, (Change){view->stated[index], truth, view, index});
    view->stated[index] = truth;
}

/* Keeps a statement of the input's where it was, so that reading and writing a module changes nothing. A declaration
 * that unrolling has repeated is dropped. */
static void restate_input(Shower *shower, View *view, const Fact *fact)
{
    uint32_t index = fact->slot_index;
    if (fact->is_address && view->stated && view->stated[index] == fact->slot->truth &&
        same_fact(view->variable->shown[index], fact))
        return;
    if (view->variable->scope->shown_site != view->site)
        view->variable->scope->shown_site = NULL;
    shower->settled = NULL;
    state_slot(shower, view, index);
}

static void state_view(Shower *shower, View *view, bool every_slot)
{
    view->is_queued = false;
    if (!view->variable->layout || view->variable->is_abridged)
        return;
    bool subscribes = view->track && !view->is_subscribed;
    every_slot |= subscribes;
    uint64_t count = every_slot ? layout_of(shower->lowering, view->variable)->slots.count : view->changed.count;
    if (!budget_spend(&shower->lowering->budget, &view->variable->account, count * COST_OF_SLOT))
        return;
    if (subscribes) {
        view->is_subscribed = true;
        view->next_subscriber = view->track->subscribers;
        view->track->subscribers = view;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = every_slot ? i : view->changed.items[i];
        if (is_due(view, index))
            state_slot(shower, view, index);
    }
    view->changed.count = 0;
}

/* States what is due for the variables that are visible from `innermost`. */
static void visit(Shower *shower, Site *innermost)
{
    if (innermost == shower->settled)
        return;
    for (Site *site = innermost; site; site = site->parent) {
        Scope *scope = site->scope;
        if (!scope->variables.count)
            continue;
        SiteState *state = site_state(shower->lowering, shower->function, site);
        if (scope->shown_site != state) {
            /* RenderDoc keeps one list for all copies of a scope, and it holds another copy's values. */
            scope->shown_site = state;
            for (uint32_t i = 0; i < scope->variables.count; i++)
                state_view(shower, &state->views[i], true);
        } else {
            for_each(View, view, state->queue)
                state_view(shower, view, false);
        }
        state->queue.count = 0;
    }
    shower->settled = innermost;
}

static bool sees(const Site *inner, const Site *outer)
{
    while (inner && inner->scope->depth > outer->scope->depth)
        inner = inner->parent;
    return inner == outer;
}

/* An assignment in a scope that has no code left after it is still stated, for those who step by instruction. */
static void apply_updates(Shower *shower, const Inst *inst, Site *destination)
{
    const FunctionState *function = shower->function;
    Site *owed = NULL;
    for (; shower->next_update < function->updates.count; shower->next_update++) {
        const Update *update = &function->updates.items[shower->next_update];
        if (update->position != inst)
            break;
        if (update->site && owed && !sees(update->site, owed)) {
            visit(shower, owed);
            owed = NULL;
        }
        owed = update->site && !update->speaker ? update->site : owed;
        bool is_last = shower->next_update + 1 == function->updates.count;
        uint32_t end = is_last ? shower->facts.of_updates.count : update[1].first_fact;
        for (uint32_t i = update->first_fact; i < end; i++) {
            const Fact *fact = shower->facts.of_updates.items[i];
            if (fact->track->has_abridged_view)
                abridge_fact(shower->lowering, update, fact);
            if (!fact->slot)
                continue;
            learn(shower, fact);
            if (update->speaker && !update->speaker->variable->is_abridged)
                restate_input(shower, update->speaker, fact);
        }
    }
    if (owed && !sees(destination, owed))
        visit(shower, owed);
}

/* RenderDoc keeps a value visible only as far as its own scope appears, so a scope is reopened after its last child. */
static void reopen_scopes(Shower *shower, const Inst *inst, const Site *next)
{
    const Site *innermost = location_of(shower->lowering->info, inst->location)->site;
    const Site *site = innermost ? innermost->parent : NULL;
    for (; site && site->scope->last_inst == inst; site = site->parent) {
        if (site->scope->shows_values && site != next)
            emit_scope(&shower->lowering->emitter, site);
    }
}

/* For the scopes that control leaves on its way to `next`. */
static void note_last_inst(Shower *shower, const Inst *inst, const Site *next)
{
    const Site *site = inst ? location_of(shower->lowering->info, inst->location)->site : NULL;
    for (; site; site = site->parent) {
        while (next && next->scope->depth > site->scope->depth)
            next = next->parent;
        if (next == site)
            return;
        site->scope->last_inst = inst;
    }
}

static void find_last_insts(Shower *shower)
{
    const DebugInfo *info = shower->lowering->info;
    for_each_block(block, shower->function->function) {
        if (!block->reachable)
            break;
        for_each_inst(inst, block) {
            const Inst *last = shower->last_inst;
            const Site *site = location_of(info, inst->location)->site;
            if (last && location_of(info, last->location)->site != site)
                note_last_inst(shower, last, site);
            shower->last_inst = inst;
        }
    }
    note_last_inst(shower, shower->last_inst, NULL);
}

void show_begin_function(Lowering *lowering, FunctionState *function)
{
    Shower *shower = lowering->shower = NEW(lowering->arena, Shower);
    *shower = (Shower){.lowering = lowering, .arena = lowering->arena, .function = function};
    for_each(SiteState, state, function->sites)
        state->site->state = state;
    shower->facts = solve_facts(lowering, function);
    shower->ranges = NEW_ARRAY(shower->arena, LogRange, function->function->blocks.count);
    find_last_insts(shower);
    if (lowering->abridger)
        abridge_begin_function(lowering, function);
}

void show_before_inst(Lowering *lowering, Inst *inst)
{
    Shower *shower = lowering->shower;
    if (!inst->block->reachable) {
        /* A stub may be all that follows the last instruction that can run, so its scopes are reopened here. */
        if (shower->previous)
            reopen_scopes(shower, shower->previous, NULL);
        shower->previous = NULL;
        return;
    }
    Site *site = location_of(lowering->info, inst->location)->site;
    if (shower->previous && location_of(lowering->info, shower->previous->location)->site != site)
        reopen_scopes(shower, shower->previous, site);
    shower->previous = inst;
    if (inst->block != shower->block)
        enter_block(shower, inst->block);
    apply_updates(shower, inst, site);
    if (lowering->abridger)
        abridge_before_inst(lowering, inst);
    visit(shower, site);
    if (inst == shower->last_inst)
        reopen_scopes(shower, inst, NULL);
}
