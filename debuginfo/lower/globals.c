/* Gives a global that cannot be shown through its memory an artificial local, its stand-in, in each function that uses
 * it. That is one which became local, or one whose memory lags behind the source for a few instructions, because a
 * store that another overwrites was erased. */
#include "debuginfo/lower/lowering.h"

static bool lags(const DebugInfo *info, const Inst *global)
{
    return global && global->flags & INST_GLOBAL && global->flags & INST_STALE && !is_erased(global) &&
           map_get(&info->descriptions, global) && !map_get(&info->unmended, global);
}

/* Memory is right again once each of its lost stores has been overwritten, which must be within the block. */
static void count_lost_stores(DebugInfo *info, const Block *block, IdNumbers *open, Insts *touched)
{
    Arena *scratch = info->module->scratch;
    for_each_inst(inst, block) {
        for_each_record(record, inst) {
            bool closes = record->kind == RECORD_RESTORED || record->kind == RECORD_NOT_RESTORED;
            MemoryPart address;
            resolve_address(info, closes || record->kind == RECORD_STORE ? record->pointer : NULL, &address);
            if (!lags(info, address.root))
                continue;
            uint32_t count = number_get(open, address.root) + (closes ? UINT32_MAX : 1);
            number_set(scratch, open, address.root, count);
            vec_push(scratch, *touched, address.root);
            if (closes && count)
                record->kind = RECORD_NOT_RESTORED;
        }
    }
    while (touched->count) {
        Inst *global = vec_pop(*touched);
        if (number_get(open, global))
            map_set(info->arena, &info->unmended, global, global);
    }
}

static void check_lagging_globals(DebugInfo *info)
{
    bool any = false;
    for_each_global(global, info->module)
        any |= lags(info, global);
    if (!any)
        return;
    ArenaMark mark = arena_mark(info->module->scratch);
    IdNumbers open = {0};
    Insts touched = {0};
    for_each_function(function, info->module) {
        for_each_block(block, function)
            count_lost_stores(info, block, &open, &touched);
    }
    arena_rewind(info->module->scratch, mark);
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

void add_stand_ins_for_globals(DebugInfo *info)
{
    check_lagging_globals(info);
    for_each(Scope, scope, info->scopes) {
        for_each(Inst, global, scope->globals) {
            Inst *memory = current_value(global);
            bool became_local = memory != global && is_variable(memory) && !(memory->flags & INST_GLOBAL);
            if (became_local || lags(info, global))
                add_stand_in(info, scope, map_get(&info->descriptions, global), memory);
        }
    }
}
