/* Works out which memory belongs to which source variable, and restates every record as an update of one. */
#include "debuginfo/lower/lowering.h"

#include "debuginfo/model.h"
#include "spirv/ir/types.h"

#include <assert.h>
#include <string.h>

enum {
    MOST_WINDOWS = 16,   /* on one piece of memory, since an update of the whole costs one of each */
    LARGEST_WINDOW = 64, /* in scalars, since each inlined call restates them all */
};

/* A part of some memory that was passed by reference. It has a track of its own, which repeats the whole's updates. */
typedef struct Window {
    struct Window *next;
    Track *track;
    IndexPath path; /* in the memory */
} Window;

typedef struct Binding {
    Inst *root;
    Track *track;   /* NULL if only windows show the memory */
    IndexPath path; /* the part of the track that the memory holds */
    Insts remains;  /* the variables that are left of the memory */
    Window *windows;
    uint32_t window_count;
} Binding;

/* A variable that is declared to be a part of some memory. */
typedef struct PartClaim {
    View *view;
    MemoryPart address;
} PartClaim;

typedef struct Tracker {
    Lowering *lowering;
    FunctionState *function;
    IdMap bindings; /* by root */
    Table bound_parts;
    VEC(PartClaim *) part_claims; /* of the function at hand */
    uint32_t track_count;
} Tracker;

Layout *layout_of(Lowering *lowering, Variable *variable)
{
    if (!variable->layout) {
        variable->layout = NEW(lowering->arena, Layout);
        variable->layout->root.shape = shape_of(lowering->info, node_operand(variable->node, OPERAND_TYPE));
        variable->layout->clock_scope = variable->scope;
    }
    while (variable->layout->merged_into)
        variable->layout = variable->layout->merged_into;
    return variable->layout;
}

SiteState *site_state(Lowering *lowering, FunctionState *function, Site *site)
{
    if (site->state && site->state->function == function->function)
        return site->state;
    SiteState *state = site->state = NEW(lowering->arena, SiteState);
    *state = (SiteState){.site = site, .function = function->function};
    state->views = NEW_ARRAY(lowering->arena, View, site->scope->variables.count);
    for_each(Variable, variable, site->scope->variables)
        state->views[variable->index] = (View){.variable = variable, .site = state};
    vec_push(lowering->arena, function->sites, state);
    return state;
}

static Track *track_of(Tracker *tracker, View *view)
{
    if (!view->track) {
        view->track = NEW(tracker->lowering->arena, Track);
        view->track->layout = layout_of(tracker->lowering, view->variable);
        view->track->owner = view;
        view->track->index = tracker->track_count++;
    }
    return view->track;
}

static View *view_of(Tracker *tracker, const DebugRecord *record)
{
    assert(record->home);
    return &site_state(tracker->lowering, tracker->function, record->home)->views[record->variable->index];
}

static void bind(Tracker *tracker, Inst *root, Track *track, IndexPath path)
{
    Arena *arena = tracker->lowering->arena;
    Binding *binding = NEW(arena, Binding);
    *binding = (Binding){.root = root, .track = track, .path = path};
    if (root->flags & INST_GLOBAL)
        vec_push(arena, tracker->function->global_bindings, binding);
    map_set(arena, &tracker->bindings, root, binding);
    track->is_contested |= track->bindings++ && (track->bound_whole || !path.depth);
    track->bound_whole |= !path.depth;
    if (path.depth) {
        Probe probe = table_probe(hash_words(track->index << 8, path.indexes, path.depth));
        track->is_contested |= table_next(&tracker->bound_parts, &probe) == track->index + 1;
        table_add(arena, &tracker->bound_parts, probe.hash, track->index + 1);
    }
}

static void share_track(Tracker *tracker, View *view, Track *track)
{
    Layout *own = layout_of(tracker->lowering, view->variable);
    Layout *shared = track_layout(track);
    if (view->track || !shapes_match(own->root.shape, shared->root.shape))
        return;
    view->track = track;
    track->is_shared = true;
    if (own != shared)
        own->merged_into = shared;
}

/* The first variable to claim some memory owns it. A later one, a parameter passed by reference, shares the track. */
static void claim(Tracker *tracker, View *view, Inst *root, IndexPath path)
{
    const Binding *binding = map_get(&tracker->bindings, root);
    if (!binding)
        bind(tracker, root, track_of(tracker, view), path);
    else if (!path.depth && !binding->path.depth)
        share_track(tracker, view, binding->track);
}

static IndexPath path_in_memory(const MemoryPart *address)
{
    return (IndexPath){address->indexes, address->depth};
}

static IndexPath path_after(IndexPath path, IndexPath start)
{
    return (IndexPath){path.indexes + start.depth, path.depth - start.depth};
}

static bool is_seen_from(const Inst *root, const Function *function)
{
    return root && (root->flags & INST_GLOBAL || root->block->function == function);
}

static void claim_globals(Tracker *tracker, Site *site)
{
    if (!site || !site->scope->function->globals.count)
        return;
    if (site->parent)
        site = site_for(tracker->lowering->info, site->scope->function, site->call);
    if (site->state && site->state->function == tracker->function->function)
        return;
    SiteState *state = site_state(tracker->lowering, tracker->function, site);
    for_each(Variable, variable, site->scope->variables) {
        if (is_seen_from(variable->global, tracker->function->function))
            claim(tracker, &state->views[variable->index], variable->global, (IndexPath){0});
    }
}

/* Only a variable that is never said to be anything else can follow a part of memory. The copies of an unrolled call
 * are one instance, and may each pass another element. */
static void claim_part(Tracker *tracker, View *view, const MemoryPart *address)
{
    PartClaim *claim = view->part_claim;
    if (!claim) {
        view->part_claim = claim = NEW(tracker->lowering->arena, PartClaim);
        *claim = (PartClaim){view, *address};
        vec_push(tracker->lowering->arena, tracker->part_claims, claim);
    } else if (claim->address.root != address->root ||
               !same_path(path_in_memory(&claim->address), path_in_memory(address))) {
        track_of(tracker, view);
    }
}

static void claim_memory(Tracker *tracker, const DebugRecord *record)
{
    claim_globals(tracker, record->home);
    View *view = view_of(tracker, record);
    MemoryPart address;
    resolve_address(tracker->lowering->info, record->pointer, &address);
    bool is_local = address.root && !(address.root->flags & INST_GLOBAL) && address.is_exact;
    if (is_local && address.depth && !record->path.depth && is_erased(address.root)) {
        claim_part(tracker, view, &address);
        return;
    }
    if (is_local && !address.depth)
        claim(tracker, view, address.root, record->path);
    track_of(tracker, view);
}

/* Stores to memory that remains leave no records for a window to repeat. */
static bool has_left_memory(const Tracker *tracker, const Binding *binding, IndexPath path)
{
    if (binding->remains.count > MOST_WINDOWS)
        return false;
    for_each(Inst, variable, binding->remains) {
        MemoryPart address;
        resolve_address(tracker->lowering->info, variable, &address);
        if (path_starts_with(path, path_in_memory(&address)) || path_starts_with(path_in_memory(&address), path))
            return false;
    }
    return true;
}

static void open_window(Tracker *tracker, const PartClaim *claim)
{
    Binding *binding = map_get(&tracker->bindings, claim->address.root);
    IndexPath path = path_in_memory(&claim->address);
    View *view = claim->view;
    Window *window = binding->windows;
    while (window && !same_path(window->path, path))
        window = window->next;
    bool is_large = layout_of(tracker->lowering, view->variable)->root.shape->leaves > LARGEST_WINDOW;
    if (view->track || is_large || !has_left_memory(tracker, binding, path) ||
        (!window && binding->window_count == MOST_WINDOWS)) {
        view->part_claim = NULL;
    } else if (window) {
        share_track(tracker, view, window->track);
        view->part_claim = view->track ? view->part_claim : NULL;
    } else {
        window = NEW(tracker->lowering->arena, Window);
        *window = (Window){binding->windows, track_of(tracker, view), path};
        binding->windows = window;
        binding->window_count++;
    }
    track_of(tracker, view);
}

static void note_remains(Tracker *tracker, InstList list)
{
    for_each_in_list(inst, list) {
        MemoryPart address;
        resolve_address(tracker->lowering->info, inst, &address);
        Binding *binding = address.root ? map_get(&tracker->bindings, address.root) : NULL;
        if (!binding)
            continue;
        vec_push(tracker->lowering->arena, binding->remains, inst);
        /* Nothing says where a part of stale memory is right again, and so where a recorded value stops being true. */
        if (binding->track)
            binding->track->is_contested |= address.depth && inst->flags & INST_STALE;
    }
}

/* A track is about one function, so a global has another in each. */
static void set_global_bindings(Tracker *tracker, bool are_on)
{
    for_each(Binding, binding, tracker->function->global_bindings)
        map_set(tracker->lowering->arena, &tracker->bindings, binding->root, are_on ? binding : NULL);
}

static void bind_function(Tracker *tracker)
{
    const Function *function = tracker->function->function;
    LocationId last = 0;
    size_t records = 0;
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            for_each_record(record, inst) {
                records++;
                if (record->variable && !record->variable->is_dropped)
                    claim_memory(tracker, record);
            }
            if (inst->location != last)
                claim_globals(tracker, location_of(tracker->lowering->info, last = inst->location)->site);
        }
    }
    for_each(PartClaim, claim, tracker->part_claims) {
        Arena *arena = tracker->lowering->arena;
        if (!map_get(&tracker->bindings, claim->address.root))
            map_set(arena, &tracker->bindings, claim->address.root, NEW(arena, Binding));
    }
    note_remains(tracker, function->parameters);
    note_remains(tracker, function->variables);
    for_each(PartClaim, claim, tracker->part_claims)
        open_window(tracker, claim);
    tracker->part_claims.count = 0;
    set_global_bindings(tracker, false);
    /* Few records give more than one update. */
    vec_reserve(tracker->lowering->arena, tracker->function->updates, records + records / 8);
}

/* Follows the path as far as the debug type allows, and returns whether that was all the way. If `type` is given, the
 * debug type must also agree with it. */
static bool descend(Tracker *tracker, Part **part, IndexPath path, const Inst *type)
{
    for (uint32_t i = 0; i < path.depth; i++) {
        Part *child = !type || part_count(type) == (*part)->shape->count
                          ? part_child(tracker->lowering, *part, path.indexes[i])
                          : NULL;
        if (!child)
            return false;
        *part = child;
        type = type ? part_type(type, path.indexes[i]) : NULL;
    }
    return true;
}

static void add_update(Tracker *tracker, Update update, bool is_exact)
{
    if (!is_exact || !update.value) {
        if (update.kind == UPDATE_HINT)
            return;
        update.kind = UPDATE_ASSIGN;
        update.value = NULL;
    }
    note_update(tracker->lowering, &update);
    vec_push(tracker->lowering->arena, tracker->function->updates, update);
}

/* The type at `path` in `type`, or NULL. */
static Inst *type_at(Inst *type, IndexPath path)
{
    for (uint32_t i = 0; type && i < path.depth; i++)
        type = part_type(type, path.indexes[i]);
    return type;
}

static void update_window(Tracker *tracker, Update update, const MemoryPart *address, const Window *window)
{
    IndexPath path = path_in_memory(address);
    const Inst *type = type_at(pointee_type(address->root), window->path);
    bool is_exact = address->is_exact && type;
    update.track = window->track;
    update.part = &track_layout(window->track)->root;
    if (path_starts_with(path, window->path))
        is_exact &= type && descend(tracker, &update.part, path_after(path, window->path), type);
    else if (path_starts_with(window->path, path))
        update.value_path = path_after(window->path, path);
    else
        return;
    add_update(tracker, update, is_exact);
}

static void update_memory(Tracker *tracker, Update update, Inst *pointer)
{
    MemoryPart address;
    resolve_address(tracker->lowering->info, pointer, &address);
    const Binding *binding = address.root ? map_get(&tracker->bindings, address.root) : NULL;
    if (!binding)
        return;
    for (const Window *window = binding->windows; window && update.kind != UPDATE_MEMORY; window = window->next)
        update_window(tracker, update, &address, window);
    if (!binding->track)
        return;
    update.track = binding->track;
    update.part = &track_layout(binding->track)->root;
    const Inst *type = pointee_type(address.root);
    bool is_exact = descend(tracker, &update.part, binding->path, NULL) && type &&
                    descend(tracker, &update.part, path_in_memory(&address), type) && address.is_exact;
    add_update(tracker, update, is_exact && (update.kind == UPDATE_MEMORY || !binding->track->is_contested));
}

/* For memory that has gone, a declaration is a visit to the scope and no more. */
static void add_visit(Tracker *tracker, Update update)
{
    vec_push(tracker->lowering->arena, tracker->function->updates,
             (Update){.position = update.position, .site = update.site});
}

/* Memory that has missed an assignment is shown only from where a record says that it is right again. */
static void show_remains(Tracker *tracker, Update update, const Binding *binding)
{
    update.kind = UPDATE_MEMORY;
    for_each(Inst, variable, binding->remains) {
        update.value = variable;
        if (!(variable->flags & INST_STALE))
            update_memory(tracker, update, variable);
    }
}

static bool may_be_stale(const Lowering *lowering, const Inst *root)
{
    switch (is_pointer_type(root->type) ? storage_class(root) : SpvStorageClassMax) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassOutput:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassUniformConstant:
        return root->flags & INST_STALE;
    default:
        return root->flags & INST_STALE ||
               (lowering->info->has_stale_buffer && !map_get(&lowering->salvager.read_only.variables, root));
    }
}

/* The pointer, if it can be shown as it is. */
static Inst *trusted_pointer(const Lowering *lowering, Inst *pointer)
{
    Inst *root = pointer = pointer ? trusted_value(pointer) : NULL;
    while (root && !is_erased(root) && (is_access_chain(root) || root->op == SpvOpCopyObject))
        root = arg(root, 0);
    return root && !is_erased(root) && !may_be_stale(lowering, root) ? pointer : NULL;
}

static void update_variable(Tracker *tracker, Update update, const DebugRecord *record)
{
    update.speaker = view_of(tracker, record);
    update.track = update.speaker->track;
    update.part = &track_layout(update.track)->root;
    bool is_exact = descend(tracker, &update.part, record->path, NULL);
    if (record->kind == RECORD_VALUE) {
        update.expression = record->expression;
        add_update(tracker, update, is_exact);
        return;
    }
    if (update.speaker->part_claim) {
        add_visit(tracker, update);
        return;
    }
    MemoryPart address;
    resolve_address(tracker->lowering->info, record->pointer, &address);
    const Binding *binding =
        address.root && !address.depth && address.is_exact ? map_get(&tracker->bindings, address.root) : NULL;
    if (binding && binding->track == update.track && same_path(binding->path, record->path)) {
        bool is_intact = !is_erased(address.root) && !(address.root->flags & INST_STALE);
        if (binding->track->is_contested && !is_intact)
            add_update(tracker, update, false);
        show_remains(tracker, update, binding);
        if (!is_intact)
            add_visit(tracker, update);
        return;
    }
    update.kind = UPDATE_MEMORY;
    update.value = trusted_pointer(tracker->lowering, record->pointer);
    if (!update.value && record->pointer)
        update.value =
            read_only_equal_pointer(&tracker->lowering->salvager.read_only, record->pointer, update.position->block);
    add_update(tracker, update, is_exact);
}

static void restate(Tracker *tracker, const DebugRecord *record, Inst *position)
{
    Update update = {.kind = UPDATE_ASSIGN, .value = record->value, .position = position};
    update.site = record->home ? record->home : location_of(tracker->lowering->info, record->location)->site;
    if (record->variable) {
        if (!record->variable->is_dropped)
            update_variable(tracker, update, record);
        return;
    }
    if (record->kind == RECORD_NOT_RESTORED)
        return;
    if (record->kind == RECORD_HINT) {
        /* A variable that is still in memory has stores that leave no record, and would outdate this unseen. */
        const Inst *subject = record->pointer ? trusted_value(record->pointer) : NULL;
        if (subject && is_variable(subject) && !is_erased(subject))
            return;
        update.kind = UPDATE_HINT;
    } else if (record->kind == RECORD_RESTORED) {
        /* If the variable has gone since, the store that restored it left a record of its own. */
        update.kind = UPDATE_MEMORY;
        update.value = record->pointer ? trusted_value(record->pointer) : NULL;
        if (!update.value || is_erased(update.value))
            return;
    }
    update_memory(tracker, update, record->pointer);
}

/* A global has no declaration in the code, so what is left of one in memory is shown from the start. */
static void show_global_remains(Tracker *tracker)
{
    const Function *function = tracker->function->function;
    Update update = {.kind = UPDATE_MEMORY, .position = entry_block(function)->body.first};
    for_each(Binding, binding, tracker->function->global_bindings) {
        update.value = binding->root;
        update_memory(tracker, update, binding->root);
    }
    for_each_variable(variable, function) {
        MemoryPart address;
        resolve_address(tracker->lowering->info, variable, &address);
        update.value = variable;
        if (address.root && map_get(&tracker->lowering->info->descriptions, address.root) &&
            !(variable->flags & INST_STALE))
            update_memory(tracker, update, variable);
    }
}

void find_updates(Lowering *lowering)
{
    Tracker tracker = {.lowering = lowering};
    FunctionState *end = lowering->functions + lowering->info->module->functions.count;
    for (tracker.function = lowering->functions; tracker.function != end; tracker.function++)
        bind_function(&tracker);
    for (tracker.function = lowering->functions; tracker.function != end; tracker.function++) {
        const Function *function = tracker.function->function;
        if (!function->blocks.count)
            continue;
        for_each(SiteState, state, tracker.function->sites)
            state->site->state = state;
        salvager_scan(&lowering->salvager, function);
        set_global_bindings(&tracker, true);
        show_global_remains(&tracker);
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                for_each_record(record, inst)
                    restate(&tracker, record, inst);
            }
        }
        set_global_bindings(&tracker, false);
    }
}
