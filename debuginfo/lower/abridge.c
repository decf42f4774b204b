/* Shows the variables that budget.c found too costly to show everywhere.
 *
 * A slot goes on show where it is assigned, or where an instruction uses its value. It is ended as soon as it changes
 * unseen, another copy of its scope begins, or the block ends. So between blocks it is gone, along every path and in
 * binary order alike, and nothing need ever be restated: each assignment or use costs two entries at most. */
#include "debuginfo/lower/lowering.h"

enum {
    ENTRIES_PER_SHOWING = 2,
};

/* One value of a slot, on show in one view. */
typedef struct Showing {
    View *view; /* NULL once it has ended */
    const Fact *fact;
    struct Showing *next_of_track;
    struct Showing *next_of_scope;
} Showing;

typedef struct Abridger {
    Lowering *lowering;
    Arena *arena;
    VEC(View *) views;
    Table views_by_copy; /* by track and inlined call */
    VEC(Showing *) showings;
    Table showings_by_slot; /* the latest of each */
    uint32_t first_of_block;
    IdMap holders;       /* from a value to the Fact that last gave it to a slot */
    const Site *checked; /* where no other copy's slot is on show */
    uint64_t entries_left;
} Abridger;

void abridge_begin(Lowering *lowering)
{
    Abridger *abridger = lowering->abridger = NEW(lowering->arena, Abridger);
    *abridger = (Abridger){.lowering = lowering, .arena = lowering->arena};
    /* The other half comes an instruction at a time, so that the first blocks cannot take it all. */
    abridger->entries_left = lowering->info->input->items.count;
}

static Probe probe_copy(const Track *track, const InlinedCall *call)
{
    return table_probe(hash_mix(hash_mix(0, track->index), call ? call->index + 1 : 0));
}

/* The abridged variable through which the copy of a function that `site` is in sees the track, or NULL. */
static View *view_from(const Abridger *abridger, const Track *track, const Site *site)
{
    Probe probe = probe_copy(track, site ? site->call : NULL);
    for (uint32_t place; site && (place = table_next(&abridger->views_by_copy, &probe));) {
        View *view = abridger->views.items[place - 1];
        if (view->track == track && view->site->site->call == site->call)
            return view;
    }
    return NULL;
}

void abridge_begin_function(Lowering *lowering, const FunctionState *function)
{
    Abridger *abridger = lowering->abridger;
    for_each(SiteState, state, function->sites) {
        for (uint32_t i = 0; i < state->site->scope->variables.count; i++) {
            View *view = &state->views[i];
            if (!view->track || !view->variable->is_abridged || view_from(abridger, view->track, state->site))
                continue;
            view->track->has_abridged_view = true;
            vec_push(abridger->arena, abridger->views, view);
            table_add(abridger->arena, &abridger->views_by_copy, probe_copy(view->track, state->site->call).hash,
                      abridger->views.count);
        }
    }
}

/* The latest showing of the slot that `fact` is about, or NULL. Leaves `probe` at its entry. */
static Showing *find_showing(const Abridger *abridger, const Fact *fact, Probe *probe)
{
    *probe = table_probe(hash_mix(hash_mix(0, fact->track->index), fact->slot_index));
    for (uint32_t place; (place = table_next(&abridger->showings_by_slot, probe));) {
        Showing *showing = abridger->showings.items[place - 1];
        if (showing->fact->track == fact->track && showing->fact->slot_index == fact->slot_index)
            return showing;
    }
    return NULL;
}

static void end_showing(Abridger *abridger, Showing *showing)
{
    if (!showing || !showing->view)
        return;
    show_entry(abridger->lowering, showing->view, showing->fact->slot_index, NULL);
    showing->view = NULL;
}

/* RenderDoc keeps one list for all copies of a scope. */
static void end_other_copy(Abridger *abridger, const Site *site)
{
    Scope *scope = site->scope;
    if (!scope->abridged_site || scope->abridged_site->site == site)
        return;
    for (; scope->showings; scope->showings = scope->showings->next_of_scope)
        end_showing(abridger, scope->showings);
    scope->abridged_site = NULL;
}

/* Ends what the slot showed, and shows `fact` in `view` if there is one. */
static void replace_showing(Abridger *abridger, View *view, const Fact *fact)
{
    Probe probe;
    Showing *last = find_showing(abridger, fact, &probe);
    if (last && view && last->view == view && same_fact(last->fact, fact))
        return;
    /* Some debuggers follow declared memory for good, so it must never miss an assignment. */
    bool is_safe = fact->value && !(fact->is_address && fact->value->flags & INST_STALE);
    if (!view || !is_safe || abridger->entries_left < ENTRIES_PER_SHOWING) {
        end_showing(abridger, last);
        return;
    }
    if (last && last->view == view) {
        last->fact = fact;
        abridger->entries_left--;
        show_entry(abridger->lowering, view, fact->slot_index, fact);
        return;
    }
    end_showing(abridger, last);
    end_other_copy(abridger, view->site->site);
    abridger->entries_left -= ENTRIES_PER_SHOWING;
    show_entry(abridger->lowering, view, fact->slot_index, fact);

    Scope *scope = view->variable->scope;
    Showing *showing = NEW(abridger->arena, Showing);
    *showing = (Showing){view, fact, fact->track->showings, scope->showings};
    fact->track->showings = scope->showings = showing;
    scope->abridged_site = view->site;
    abridger->checked = NULL;
    vec_push(abridger->arena, abridger->showings, showing);
    if (last)
        table_update(&abridger->showings_by_slot, &probe, abridger->showings.count);
    else
        table_add(abridger->arena, &abridger->showings_by_slot, probe.hash, abridger->showings.count);
}

void abridge_join(Lowering *lowering, const Fact *join)
{
    if (join->value && !(join->value->flags & INST_GLOBAL))
        map_set(lowering->arena, &lowering->abridger->holders, join->value, (void *)join);
}

/* The variable in which an assignment is worth showing, or NULL. */
static View *assigned_view(const Abridger *abridger, const Update *update)
{
    Track *track = update->track;
    if (update->position == terminator(update->position->block) || update->part->slot_count > FEW_SLOTS)
        return NULL;
    if (update->speaker)
        return update->speaker->variable->is_abridged ? update->speaker : NULL;
    const Site *site =
        update->site ? update->site : location_of(abridger->lowering->info, update->position->location)->site;
    View *view = view_from(abridger, track, site);
    /* The caller assigns a parameter. */
    bool shows_argument = track->owner->variable->is_abridged && track_layout(track)->slots.count <= FEW_SLOTS;
    return view || !shows_argument ? view : track->owner;
}

void abridge_fact(Lowering *lowering, const Update *update, const Fact *fact)
{
    Abridger *abridger = lowering->abridger;
    Track *track = fact->track;
    if (fact->slot_index == EVERY_SLOT) {
        for (; track->showings; track->showings = track->showings->next_of_track)
            end_showing(abridger, track->showings);
        return;
    }
    if (fact->slot)
        abridge_join(lowering, fact);
    bool is_copied_back = fact->slot && !update->speaker && same_fact(fact->slot->truth, fact) &&
                          track_layout(track)->slots.count > FEW_SLOTS;
    if (!is_copied_back)
        replace_showing(abridger, assigned_view(abridger, update), fact);
}

static void show_uses(Abridger *abridger, const Inst *inst, const Site *site)
{
    for_each_operand(operand, inst) {
        const Fact *fact = operand->def ? map_get(&abridger->holders, operand->def) : NULL;
        View *view = fact && same_fact(fact->slot->truth, fact) ? view_from(abridger, fact->track, site) : NULL;
        if (view)
            replace_showing(abridger, view, fact);
    }
}

void abridge_before_inst(Lowering *lowering, const Inst *inst)
{
    Abridger *abridger = lowering->abridger;
    abridger->entries_left++;
    if (inst == terminator(inst->block)) {
        while (abridger->first_of_block < abridger->showings.count)
            end_showing(abridger, abridger->showings.items[abridger->first_of_block++]);
        return;
    }
    const Site *innermost = location_of(lowering->info, inst->location)->site;
    show_uses(abridger, inst, innermost);
    for (const Site *site = innermost; site && innermost != abridger->checked; site = site->parent)
        end_other_copy(abridger, site);
    abridger->checked = innermost;
}
