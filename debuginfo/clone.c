/* Copies locations and records along with code. An inlined copy gets a call of its own at the end of every chain. */
#include "debuginfo/model.h"
#include "debuginfo/salvage.h"

enum {
    DEEPEST_GHOST = 32,
    /* Cloning may cost this many records or operands of ghosts for each real instruction. */
    RECORDS_PER_INSTRUCTION = 16,
};

void debug_begin_clone(DebugCloner *cloner, const Inst *call)
{
    DebugInfo *info = cloner->info;
    cloner->inlining = call != NULL;
    cloner->call = NULL;
    cloner->stamp = ++info->clone_count;
    if (!call)
        return;
    cloner->call_location = call->location;
    const Location *location = location_of(info, call->location);
    Site *caller = location->site;
    if (!caller)
        caller = site_for(info, map_get(&info->definitions, &call->block->function->def), NULL);
    /* A wrapper that the source does not have is no frame: its callee's scopes stay as they are. */
    if (caller)
        cloner->call = call_new(info, location->line, caller);
}

/* Walks the chain outwards, and links each new call to the next as it finds it. */
static InlinedCall *copy_call(const DebugCloner *cloner, InlinedCall *call)
{
    DebugInfo *info = cloner->info;
    InlinedCall *outer = call;
    for (; outer && outer->copy_stamp != cloner->stamp; outer = outer->caller->call) {
        outer->copy_stamp = cloner->stamp;
        outer->copy = call_new(info, outer->line, NULL);
    }
    for (InlinedCall *each = call; each != outer; each = each->caller->call) {
        const InlinedCall *next = each->caller->call;
        each->copy->caller = site_for(info, each->caller->scope, next ? next->copy : cloner->call);
    }
    return call ? call->copy : cloner->call;
}

static Site *copy_site(const DebugCloner *cloner, Site *site)
{
    return site && cloner->call ? site_for(cloner->info, site->scope, copy_call(cloner, site->call)) : site;
}

static LocationId inline_location(const DebugCloner *cloner, LocationId id, LocationId origin)
{
    DebugInfo *info = cloner->info;
    if (location_of(info, id)->copy_stamp != cloner->stamp) {
        Location location = *location_of(info, id);
        location.site = location.site || location.source ? copy_site(cloner, location.site)
                                                         : location_of(info, cloner->call_location)->site;
        location.origin = origin;
        LocationId copy = location_add(info, location);
        location_of(info, id)->copy_stamp = cloner->stamp;
        location_of(info, id)->copy = copy;
    }
    return location_of(info, id)->copy;
}

static LocationId copy_location(const DebugCloner *cloner, LocationId id)
{
    if (!cloner->inlining)
        return id;
    if (!id)
        return debug_without_line(cloner->info, cloner->call_location);
    LocationId origin = location_of(cloner->info, id)->origin;
    return inline_location(cloner, id, origin ? inline_location(cloner, origin, 0) : 0);
}

// NOLINTBEGIN(misc-no-recursion): DEEPEST_GHOST bounds it

static Inst *copy_value(DebugCloner *cloner, Inst *value, uint32_t depth);

static void copy_memory_notes(DebugCloner *cloner, const Inst *original, Inst *copy, uint32_t depth)
{
    debug_copy_name(cloner->info, original, copy);
    if (map_get(&cloner->info->untracked, original))
        map_set(cloner->info->arena, &cloner->info->untracked, copy, copy);
    const Origin *origin = map_get(&cloner->info->origins, original);
    Inst *whole = origin ? copy_value(cloner, origin->whole, depth + 1) : NULL;
    if (whole)
        debug_note_part(cloner->info, whole, origin->index, copy);
}

/* An erased instruction that records still name is a ghost. If lowering can look through it, or if it is a variable of
 * an inlined function, the copy needs one of its own. */
static Inst *copy_ghost(DebugCloner *cloner, Inst *ghost, uint32_t depth)
{
    bool names_memory = is_access_chain(ghost) || (is_variable(ghost) && cloner->inlining);
    /* Any load may turn out to be of read-only memory, since inlining decides what a parameter points at. */
    if (!names_memory && ghost->op != SpvOpLoad && !can_look_through(ghost))
        return ghost;
    bool is_wide = !names_memory && ghost->count > RECORDS_PER_INSTRUCTION;
    if (depth > DEEPEST_GHOST || (is_wide && cloner->info->spare_records < ghost->count))
        return NULL;
    cloner->info->spare_records -= is_wide ? ghost->count : 0;
    Inst *copy = ir_clone_unlinked(cloner->info->module, ghost);
    cloner->set_copy(cloner->context, ghost, copy);
    for_each_operand(operand, copy) {
        if (!operand->def)
            continue;
        Inst *def = copy_value(cloner, operand->def, depth + 1);
        if (def)
            operand->def = def;
        else
            copy->flags |= INST_NARROWED;
    }
    copy_memory_notes(cloner, ghost, copy, depth);
    return copy;
}

static Inst *copy_value(DebugCloner *cloner, Inst *value, uint32_t depth)
{
    value = value ? trusted_value(value) : NULL;
    if (!value || value->flags & INST_GLOBAL)
        return value;
    Inst *copy = cloner->copy_of(cloner->context, value);
    if (copy)
        return copy;
    return is_erased(value) ? copy_ghost(cloner, value, depth) : value;
}

// NOLINTEND(misc-no-recursion)

static void place_record(const DebugCloner *cloner, DebugRecord *record)
{
    record->location = record->location ? copy_location(cloner, record->location) : 0;
    record->home = copy_site(cloner, record->home);
}

void debug_move_to_call(DebugCloner *cloner, Inst *inst)
{
    if (!cloner->info->input->has_debug_info)
        return;
    inst->location = copy_location(cloner, inst->location);
    for_each_record(record, inst)
        place_record(cloner, record);
}

void debug_clone(DebugCloner *cloner, const Inst *original, Inst *copy)
{
    DebugInfo *info = cloner->info;
    if (!info->input->has_debug_info)
        return;
    copy->location = copy_location(cloner, original->location);
    if (is_variable(original))
        copy_memory_notes(cloner, original, copy, 0);
    info->spare_records += RECORDS_PER_INSTRUCTION;
    for_each_record(record, original) {
        info->spare_records--;
        DebugRecord *twin = arena_copy(info->arena, record, sizeof *record);
        place_record(cloner, twin);
        twin->pointer = copy_value(cloner, record->pointer, 0);
        twin->value = copy_value(cloner, record->value, 0);
        record_append(copy, twin);
    }
    /* Afterwards, since this copy's variables have been made, and would not learn that they are untracked. */
    if (info->spare_records < 0)
        records_shed(info, original);
}
