/* What edits tell the manager about variables. */
#include "debuginfo/model.h"
#include "spirv/job/text.h"

#include "spirv/ir/types.h"

void variable_describe(DebugInfo *info, Variable *variable)
{
    if (variable->described)
        return;
    variable->described = true;
    variable->index = variable->scope->variables.count;
    vec_push(info->arena, variable->scope->variables, variable);
    vec_push(info->arena, info->variables, variable);
}

/* Joins two rings, each given by its last record, and returns the last of the result. */
static DebugRecord *concatenate(DebugRecord *front, DebugRecord *back)
{
    if (!front || !back)
        return front ? front : back;
    DebugRecord *first = front->next;
    front->next = back->next;
    back->next = first;
    return back;
}

void record_append(Inst *position, DebugRecord *record)
{
    record->next = record;
    position->records = concatenate(position->records, record);
}

void debug_slide(Inst *from, Inst *to)
{
    to->records = concatenate(from->records, to->records);
    from->records = NULL;
}

void debug_slide_uncertain(Inst *from, Inst *to)
{
    for_each_record(record, from) {
        record->value = NULL;
        if (record->kind == RECORD_RESTORED)
            record->kind = RECORD_STORE;
    }
    debug_slide(from, to);
}

static bool describes_variables(const DebugInfo *info)
{
    return info->variables.count || info->descriptions.capacity;
}

/* A ring of one, or NULL in a module where records would only cost time. */
static DebugRecord *memory_record(DebugInfo *info, RecordKind kind, Inst *pointer, Inst *value)
{
    if (!describes_variables(info))
        return NULL;
    DebugRecord *record = arena_alloc_raw(info->arena, sizeof *record);
    *record = (DebugRecord){.next = record, .kind = kind, .pointer = pointer, .value = value};
    return record;
}

void debug_note_assignment(DebugInfo *info, Inst *position, LocationId location, Inst *pointer, Inst *value)
{
    DebugRecord *record = memory_record(info, RECORD_STORE, pointer, value);
    if (record)
        record->location = location;
    position->records = concatenate(position->records, record);
}

Inst *make_ghost(DebugInfo *info, uint32_t op, Inst *type, Args args)
{
    Inst *ghost = ir_make_unlinked(info->module, op, type, args);
    ghost->flags = INST_ERASED;
    return ghost;
}

void debug_note_part_assignment(DebugInfo *info, Inst *position, Inst *variable, uint32_t index, Inst *value)
{
    if (!describes_variables(info))
        return;
    Inst *type = part_type(value->type, index);
    Inst *pointer_type = type_pointer(info->module, storage_class(variable), type);
    Inst *pointer =
        make_ghost(info, SpvOpAccessChain, pointer_type, ARGS(ID(variable), ID(constant_uint(info->module, index))));
    Inst *part = make_ghost(info, SpvOpCompositeExtract, type, ARGS(ID(value), LITERAL(index)));
    debug_note_assignment(info, position, position->location, pointer, part);
}

void debug_note_equal(DebugInfo *info, Inst *position, Inst *pointer, Inst *value)
{
    position->records = concatenate(position->records, memory_record(info, RECORD_HINT, pointer, value));
}

void debug_note_equal_on_entry(DebugInfo *info, Block *block, Inst *pointer, Inst *value)
{
    Inst *first = block->body.first;
    first->records = concatenate(memory_record(info, RECORD_HINT, pointer, value), first->records);
}

void debug_note_memory_restored(DebugInfo *info, Inst *position, Inst *variable)
{
    position->records = concatenate(memory_record(info, RECORD_RESTORED, variable, NULL), position->records);
}

void debug_note_never_restored(DebugInfo *info, Inst *variable)
{
    if (variable->flags & INST_GLOBAL && map_get(&info->descriptions, variable))
        map_set(info->arena, &info->unmended, variable, variable);
}

void debug_note_stale_buffer(DebugInfo *info)
{
    info->has_stale_buffer = true;
}

bool debug_note_store_lost(Inst *store)
{
    bool restored = false;
    /* Whatever was said of the store's effect comes first after it. */
    for_each_record(record, store->next) {
        if (record->kind != RECORD_RESTORED && record->kind != RECORD_NOT_RESTORED)
            break;
        restored |= record->kind == RECORD_RESTORED && record->pointer;
        record->kind = RECORD_NOT_RESTORED;
    }
    return restored;
}

void debug_note_part(DebugInfo *info, Inst *whole, uint32_t index, Inst *part)
{
    if (!info->input->has_debug_info)
        return;
    Origin *origin = NEW(info->arena, Origin);
    *origin = (Origin){whole, index};
    map_set(info->arena, &info->origins, part, origin);
}

const char *debug_name(const DebugInfo *info, const Inst *inst)
{
    return map_get(&info->names, inst);
}

const char **debug_member_names(const DebugInfo *info, const Inst *type, Arena *arena)
{
    const char **texts = NEW_ARRAY(arena, const char *, type->count);
    for (const MemberName *name = map_get(&info->member_names, type); name; name = name->next)
        texts[name->member] = name->text;
    return texts;
}

void debug_copy_name(DebugInfo *info, const Inst *from, const Inst *to)
{
    void *name = map_get(&info->names, from);
    if (name)
        map_set(info->arena, &info->names, to, name);
}

void debug_derive_name(DebugInfo *info, const Inst *from, const Inst *to, const char *suffix)
{
    const char *name = debug_name(info, from);
    if (!name || !*name) {
        debug_copy_name(info, from, to);
        return;
    }
    Text derived = {0};
    text_append(info->arena, &derived, name, strlen(name));
    text_append(info->arena, &derived, suffix, strlen(suffix));
    map_set(info->arena, &info->names, to, derived.items);
}

void debug_copy_member_names(DebugInfo *info, const Inst *from, const Inst *to)
{
    MemberName *first = NULL;
    MemberName **link = &first;
    for (const MemberName *name = map_get(&info->member_names, from); name; name = name->next) {
        if (name->member >= to->count)
            continue;
        *link = NEW(info->arena, MemberName);
        **link = (MemberName){.member = name->member, .text = name->text};
        link = &(*link)->next;
    }
    if (first)
        map_set(info->arena, &info->member_names, to, first);
}

uint32_t debug_described_variables(const DebugInfo *info)
{
    return info->described_variables;
}
