#include "spirv/binary/variable_order.h"

typedef struct Orderer {
    Module *module;
    uint32_t *ranks; /* by id, from 1 */
    Insts ranked;
} Orderer;

static void rank(Orderer *orderer, Inst *inst)
{
    if (orderer->ranks[inst->id])
        return;
    vec_push(orderer->module->scratch, orderer->ranked, inst);
    orderer->ranks[inst->id] = orderer->ranked.count;
}

static void rank_operands(Orderer *orderer, InstList list)
{
    for_each_in_list(inst, list) {
        for_each_operand(operand, inst) {
            if (operand->def && is_variable(operand->def))
                rank(orderer, operand->def);
        }
    }
}

static void sort_interface(const Orderer *orderer, Inst *entry)
{
    uint32_t first = entry->count;
    while (arg(entry, first - 1))
        first--;
    uint32_t count = entry->count - first;
    assert(orderer->ranked.items || !count);
    uint64_t *ranks = NEW_ARRAY(orderer->module->scratch, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = orderer->ranks[arg(entry, first + i)->id];
    sort_keys(orderer->module->scratch, ranks, count);
    for (uint32_t i = 0; i < count; i++)
        ir_set_operand(&entry->operands[first + i], orderer->ranked.items[ranks[i] - 1]);
}

void order_variables(Module *module)
{
    ArenaMark mark = arena_mark(module->scratch);
    Orderer orderer = {.module = module, .ranks = NEW_ARRAY(module->scratch, uint32_t, module->insts.count)};
    for_each_function(function, module) {
        for_each_block(block, function) {
            rank_operands(&orderer, block->phis);
            rank_operands(&orderer, block->body);
        }
        for_each_variable(variable, function)
            rank(&orderer, variable);
    }
    for_each_global(global, module) {
        if (is_variable(global))
            rank(&orderer, global);
    }
    for_each(Inst, variable, orderer.ranked) {
        ir_detach(module, variable);
        if (variable->block)
            ir_append(variable->block, variable);
        else
            ir_add_global(module, variable);
    }
    for_each(Inst, entry, module->entry_points)
        sort_interface(&orderer, entry);
    arena_rewind(module->scratch, mark);
}
