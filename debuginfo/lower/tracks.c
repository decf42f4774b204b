/* Works out which memory belongs to which source variable, and restates every record as an update of one. */
#include "debuginfo/lower/lowering.h"

#include "debuginfo/model.h"
#include "spirv/ir/types.h"

#include <assert.h>
#include <string.h>

typedef struct Binding {
    Track *track;
    IndexPath path; /* the part of the track that the memory holds */
    Insts remains;  /* the variables that are left of the memory */
} Binding;

typedef struct Tracker {
    Lowering *lowering;
    FunctionState *function;
    IdMap bindings; /* by root */
    Table bound_parts;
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
    *binding = (Binding){.track = track, .path = path};
    map_set(arena, &tracker->bindings, root, binding);
    track->is_contested |= track->bindings++ && (track->bound_whole || !path.depth);
    track->bound_whole |= !path.depth;
    if (path.depth) {
        Probe probe = table_probe(hash_words(track->index << 8, path.indexes, path.depth));
        track->is_contested |= table_next(&tracker->bound_parts, &probe) == track->index + 1;
        table_add(arena, &tracker->bound_parts, probe.hash, track->index + 1);
    }
}

/* The first variable to claim some memory owns it. A later one, a parameter passed by reference, shares the track. */
static void claim(Tracker *tracker, View *view, Inst *root, IndexPath path)
{
    const Binding *binding = map_get(&tracker->bindings, root);
    if (!binding) {
        bind(tracker, root, track_of(tracker, view), path);
        return;
    }
    Layout *own = layout_of(tracker->lowering, view->variable);
    Layout *shared = track_layout(binding->track);
    if (view->track || path.depth || binding->path.depth || !shapes_match(own->root.shape, shared->root.shape))
        return;
    view->track = binding->track;
    view->track->is_shared = true;
    if (own != shared)
        own->merged_into = shared;
}

static bool is_local_to(const Inst *root, const Function *function)
{
    return root && !(root->flags & INST_GLOBAL) && root->block->function == function;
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
        if (is_local_to(variable->global, tracker->function->function))
            claim(tracker, &state->views[variable->index], variable->global, (IndexPath){0});
    }
}

static void claim_memory(Tracker *tracker, const DebugRecord *record)
{
    claim_globals(tracker, record->home);
    View *view = view_of(tracker, record);
    MemoryPart address;
    resolve_address(tracker->lowering->info, record->pointer, &address);
    if (address.root && !(address.root->flags & INST_GLOBAL) && !address.depth && address.is_exact)
        claim(tracker, view, address.root, record->path);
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
        binding->track->is_contested |= address.depth && inst->flags & INST_STALE;
    }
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
    note_remains(tracker, function->parameters);
    note_remains(tracker, function->variables);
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

static void update_memory(Tracker *tracker, Update update, Inst *pointer)
{
    MemoryPart address;
    resolve_address(tracker->lowering->info, pointer, &address);
    const Binding *binding = address.root ? map_get(&tracker->bindings, address.root) : NULL;
    if (!binding)
        return;
    update.track = binding->track;
    update.part = &track_layout(binding->track)->root;
    const Inst *type = pointee_type(address.root);
    bool is_exact = descend(tracker, &update.part, binding->path, NULL) && type &&
                    descend(tracker, &update.part, (IndexPath){address.indexes, address.depth}, type) &&
                    address.is_exact;
    add_update(tracker, update, is_exact && (update.kind == UPDATE_MEMORY || !binding->track->is_contested));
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

static bool same_path(IndexPath a, IndexPath b)
{
    return a.depth == b.depth && (!a.depth || memcmp(a.indexes, b.indexes, a.depth * sizeof *a.indexes) == 0);
}

/* The pointer, if it can be shown as it is. */
static Inst *trusted_pointer(Inst *pointer)
{
    Inst *root = pointer = pointer ? trusted_value(pointer) : NULL;
    while (root && !is_erased(root) && (is_access_chain(root) || root->op == SpvOpCopyObject))
        root = arg(root, 0);
    return root && !is_erased(root) && !(root->flags & INST_STALE) ? pointer : NULL;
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
    MemoryPart address;
    resolve_address(tracker->lowering->info, record->pointer, &address);
    const Binding *binding =
        address.root && !address.depth && address.is_exact ? map_get(&tracker->bindings, address.root) : NULL;
    if (binding && binding->track == update.track && same_path(binding->path, record->path)) {
        bool is_intact = !is_erased(address.root) && !(address.root->flags & INST_STALE);
        if (binding->track->is_contested && !is_intact)
            add_update(tracker, update, false);
        show_remains(tracker, update, binding);
        /* For the parts that have left memory, the declaration is a visit to the scope and no more. */
        if (!is_intact)
            vec_push(tracker->lowering->arena, tracker->function->updates,
                     (Update){.position = update.position, .site = update.site});
        return;
    }
    update.kind = UPDATE_MEMORY;
    update.value = trusted_pointer(record->pointer);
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
        show_global_remains(&tracker);
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                for_each_record(record, inst)
                    restate(&tracker, record, inst);
            }
        }
    }
}

static void add_stand_in(DebugInfo *info, Scope *function, DebugNode *global, Inst *memory)
{
    DebugNode *node = node_new(info, DEBUG_LOCAL_VARIABLE, OPERAND_LOCAL_FLAGS + 1);
    memcpy(node->operands, global->operands, OPERAND_PARENT * sizeof(NodeOperand));
    node->operands[OPERAND_PARENT] = (NodeOperand){.node = function->node, .role = ROLE_SCOPE};
    node->operands[OPERAND_LOCAL_FLAGS] = (NodeOperand){.number = FLAG_IS_LOCAL | FLAG_ARTIFICIAL, .role = ROLE_NUMBER};
    node->variable = NEW(info->arena, Variable);
    *node->variable = (Variable){.node = node, .scope = function, .global = memory};
    variable_describe(info, node->variable);
    map_set(info->arena, &info->descriptions, memory, global);
}

/* A debugger shows a global only through its memory, so one that became local is shown as a local of each function that
 * uses it. */
void add_stand_ins_for_globals(Lowering *lowering)
{
    DebugInfo *info = lowering->info;
    for_each(Scope, scope, info->scopes) {
        for_each(Inst, global, scope->globals) {
            Inst *memory = current_value(global);
            if (memory != global && is_variable(memory) && !(memory->flags & INST_GLOBAL))
                add_stand_in(info, scope, map_get(&info->descriptions, global), memory);
        }
    }
}
