#include "debuginfo/query/declarations.h"

#include "debuginfo/model.h"

static Declaration declaration_of(DebugInfo *info, const DebugNode *variable, Site *site, Inst *memory)
{
    const DebugNode *file = node_operand(variable, OPERAND_SOURCE);
    Location location = {.source = file && file->op == DEBUG_SOURCE ? file->source : NULL,
                         .line = node_number(variable, OPERAND_LINE),
                         .column = node_number(variable, OPERAND_COLUMN),
                         .site = site};
    return (Declaration){node_text(variable, OPERAND_NAME), location_add(info, location), memory};
}

static void declare(DebugInfo *info, IdMap *map, Declaration declaration)
{
    const Inst *memory = current_value(declaration.memory);
    if (!map_get(map, memory))
        map_set(info->arena, map, memory, arena_copy(info->arena, &declaration, sizeof declaration));
}

static void declare_locals(DebugInfo *info, IdMap *map, const Block *block)
{
    for_each_inst(inst, block) {
        for_each_record(record, inst) {
            if (record->kind == RECORD_DECLARE && record->pointer)
                declare(info, map, declaration_of(info, record->variable->node, record->home, record->pointer));
        }
    }
}

Declarations debug_global_declarations(DebugInfo *info)
{
    Declarations globals = {0};
    for_each(DebugNode, node, info->nodes) {
        Inst *memory = node->op == DEBUG_GLOBAL_VARIABLE ? node->operands[OPERAND_GLOBAL_STORAGE].inst : NULL;
        if (memory)
            vec_push(info->arena, globals, declaration_of(info, node, NULL, memory));
    }
    return globals;
}

IdMap debug_declarations(DebugInfo *info, Declarations globals)
{
    IdMap map = {0};
    for (uint32_t i = 0; i < globals.count; i++)
        declare(info, &map, globals.items[i]);
    for_each_function(function, info->module) {
        for_each_block(block, function)
            declare_locals(info, &map, block);
    }
    return map;
}

const Inst *debug_whole_variable(const DebugInfo *info, const Inst *variable)
{
    for (const Origin *origin; (origin = map_get(&info->origins, variable));)
        variable = origin->whole;
    return variable;
}

static VariableFate fate_of(const Variable *variable)
{
    if (variable->is_dropped)
        return FATE_DROPPED;
    if (variable->is_abridged)
        return FATE_ABRIDGED;
    return variable->has_shown_value || variable->global ? FATE_SHOWN : FATE_OPTIMIZED_AWAY;
}

Declarations debug_variables_by_fate(DebugInfo *info, VariableFate fate)
{
    Declarations found = {0};
    for_each(Variable, variable, info->variables) {
        if (fate_of(variable) == fate)
            vec_push(info->arena, found, declaration_of(info, variable->node, NULL, NULL));
    }
    return found;
}
