/* Thins out the records that pile up where code was removed, when there are too many to clone any more.
 *
 * A function with N dead locals is a few instructions and N records, so N inlined copies of it would cost N squared. */
#include "debuginfo/model.h"

enum {
    /* These are most likely about the parameters, and about the values that the next instruction uses. */
    KEPT_AT_EACH_END = 4,
};

/* Returns whether the record must stay. `ended` has the memory that this run has already said is unknown. */
static bool give_up(DebugInfo *info, DebugRecord *record, IdMap *ended)
{
    if (record->variable) {
        record->variable->is_dropped = true;
        return false;
    }
    if (record->kind == RECORD_HINT || !record->pointer)
        return false;
    MemoryPart address;
    resolve_address(info, record->pointer, &address);
    Inst *root = address.root;
    /* Lowering pairs the stores that a global lost with those that overwrite them, and so needs them all. */
    if (root)
        debug_note_never_restored(info, root);
    if (record->kind == RECORD_NOT_RESTORED)
        return false;
    if (!root)
        return true;
    if (is_variable(root) && !(root->flags & INST_GLOBAL)) {
        map_set(info->arena, &info->untracked, root, root);
        return false;
    }
    /* The memory is a global or the caller's, so each copy must say that it changes. Once is enough. */
    if (map_get(ended, root))
        return false;
    map_set(info->module->scratch, ended, root, root);
    record->kind = RECORD_STORE;
    record->pointer = root;
    record->value = NULL;
    return true;
}

void records_shed(DebugInfo *info, const Inst *position)
{
    uint32_t count = 0;
    for_each_record(record, position)
        count++;
    info->has_shed = true;
    ArenaMark mark = arena_mark(info->module->scratch);
    IdMap ended = {0};
    DebugRecord *previous = position->records;
    for (uint32_t i = 0; i + KEPT_AT_EACH_END < count; i++) {
        DebugRecord *record = previous->next;
        if (i < KEPT_AT_EACH_END || give_up(info, record, &ended))
            previous = record;
        else
            previous->next = record->next;
    }
    arena_rewind(info->module->scratch, mark);
}

static void drop_variables_in_untracked_memory(const DebugInfo *info, const Block *block)
{
    for_each_inst(inst, block) {
        for_each_record(record, inst) {
            if (record->kind != RECORD_DECLARE)
                continue;
            MemoryPart address;
            resolve_address(info, record->pointer, &address);
            record->variable->is_dropped |= address.root && map_get(&info->untracked, address.root);
        }
    }
}

void remove_dropped_variables(DebugInfo *info)
{
    if (!info->has_shed)
        return;
    for_each_function(function, info->module) {
        for_each_block(block, function)
            drop_variables_in_untracked_memory(info, block);
    }
    for_each(Scope, scope, info->scopes) {
        uint32_t kept = 0;
        for_each(Variable, variable, scope->variables) {
            variable->index = kept;
            if (!variable->is_dropped)
                scope->variables.items[kept++] = variable;
        }
        scope->variables.count = kept;
    }
}
