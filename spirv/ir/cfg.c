/* Edge surgery. The analyses are in cfg_analysis.c. */
#include "spirv/ir/cfg.h"

#include "spirv/ir/types.h"

void cfg_add_block(Function *function, Block *block)
{
    block->function = function;
    vec_push(function->module->arena, function->blocks, block);
    function->analyzed = false;
}

static void attach(Block *from, uint32_t slot, Block *to)
{
    from->succs.items[slot] = (Edge){to, to->preds.count};
    vec_push(from->function->module->arena, to->preds, (Edge){from, slot});
    from->function->analyzed = false;
}

void cfg_connect(Block *from, Block *to)
{
    vec_reserve(from->function->module->arena, from->succs, 1);
    attach(from, from->succs.count++, to);
}

/* Removes the edge from its target's predecessors and phis, and leaves the successor slot for the caller to refill or
 * drop. The target's last predecessor takes the freed place. */
static void cfg_release(Block *from, uint32_t slot)
{
    Edge edge = from->succs.items[slot];
    Block *to = edge.block;
    Edge moved = vec_pop(to->preds);
    to->preds.items[edge.slot] = moved;
    moved.block->succs.items[moved.slot].slot = edge.slot;
    for_each_phi(phi, to)
        ir_swap_remove_operand(phi, edge.slot);
    from->function->analyzed = false;
}

void cfg_redirect(Block *from, uint32_t slot, Block *to)
{
    cfg_release(from, slot);
    attach(from, slot, to);
}

void cfg_disconnect(Block *from, uint32_t slot)
{
    cfg_release(from, slot);
    Edge moved = vec_pop(from->succs);
    if (slot == from->succs.count)
        return;
    from->succs.items[slot] = moved;
    moved.block->preds.items[moved.slot].slot = slot;
}

void cfg_move_successors(Block *from, Block *to)
{
    for_each_succ(succ, from) {
        succ->block->preds.items[succ->slot].block = to;
        vec_push(from->function->module->arena, to->succs, *succ);
    }
    from->succs.count = 0;
    from->function->analyzed = false;
}

void cfg_set_header(Block *header, Inst *merge_inst, Block *merge, Block *continue_target)
{
    if (header->merge && header->merge->merge_of == header)
        header->merge->merge_of = NULL;
    if (header->continue_target && header->continue_target->continue_of == header)
        header->continue_target->continue_of = NULL;
    header->merge_inst = merge_inst;
    header->merge = merge;
    header->continue_target = continue_target;
    if (merge_inst)
        merge_inst->block = header;
    if (merge)
        merge->merge_of = header;
    if (continue_target)
        continue_target->continue_of = header;
    header->function->analyzed = false;
}

static void erase_unreachable(Module *module, Block *block)
{
    while (block->succs.count)
        cfg_disconnect(block, block->succs.count - 1);
    if (block->merge_of)
        block->merge_of->merge = NULL;
    if (block->continue_of)
        block->continue_of->continue_target = NULL;
    block->merge_of = block->continue_of = NULL;
    cfg_set_header(block, NULL, NULL, NULL);
    for_each_phi(phi, block)
        ir_erase(module, phi, NULL);
    for_each_inst(inst, block)
        ir_erase(module, inst, NULL);
    block->label.flags |= INST_ERASED;
}

bool cfg_prune(Function *function)
{
    cfg_analyze(function);
    uint32_t count = function->blocks.count;
    while (function->blocks.count && !vec_last(function->blocks)->reachable)
        erase_unreachable(function->module, vec_pop(function->blocks));
    /* The analysis never looked at those blocks. */
    function->analyzed = true;
    return function->blocks.count != count;
}

static bool predecessors_are_sorted(const Block *block)
{
    for (uint32_t i = 1; i < block->preds.count; i++) {
        if (predecessor(block, i - 1)->index > predecessor(block, i)->index)
            return false;
    }
    return true;
}

void cfg_sort_predecessors(Function *function)
{
    Arena *scratch = function->module->scratch;
    for_each_block(block, function) {
        if (predecessors_are_sorted(block))
            continue;
        ArenaMark mark = arena_mark(scratch);
        uint32_t count = block->preds.count;
        uint64_t *order = NEW_ARRAY(scratch, uint64_t, count);
        for (uint32_t i = 0; i < count; i++)
            order[i] = (uint64_t)predecessor(block, i)->index << 32 | i;
        sort_keys(scratch, order, count);
        const Edge *preds = arena_copy(scratch, block->preds.items, count * sizeof *preds);
        for (uint32_t i = 0; i < count; i++) {
            Edge pred = block->preds.items[i] = preds[(uint32_t)order[i]];
            pred.block->succs.items[pred.slot].slot = i;
        }
        Inst **values = NEW_ARRAY(scratch, Inst *, count);
        for_each_phi(phi, block) {
            for (uint32_t i = 0; i < count; i++)
                values[i] = arg(phi, (uint32_t)order[i]);
            for (uint32_t i = 0; i < count; i++)
                ir_set_operand(&phi->operands[i], values[i]);
        }
        arena_rewind(scratch, mark);
    }
}

static Block *add_stub(Function *function, Block *target)
{
    Module *module = function->module;
    Block *stub = ir_new_block(module);
    cfg_add_block(function, stub);
    ir_append(stub, ir_new(module, target ? SpvOpBranch : SpvOpUnreachable, NULL, 0));
    if (target) {
        cfg_connect(stub, target);
        for_each_phi(phi, target)
            ir_append_operand(module, phi, ID(constant_undef(module, phi->type)));
    }
    return stub;
}

/* Nothing may end inside a continue construct, so there even an unreachable merge block leads on to the back edge. */
static Block *way_onward(const Block *header)
{
    if (!header->in_continue)
        return NULL;
    Block *outer = header->construct;
    bool directly_in_continue =
        outer->continue_target && outer->continue_target->reachable && dominates(outer->continue_target, header);
    return directly_in_continue ? outer : outer->merge;
}

void cfg_add_stubs(Function *function)
{
    cfg_analyze(function);
    for_each_block(header, function) {
        if (!header->merge_inst || !header->reachable)
            continue;
        if (is_loop_header(header) && !header->continue_target)
            cfg_set_header(header, header->merge_inst, header->merge, add_stub(function, header));
        if (!header->merge)
            cfg_set_header(header, header->merge_inst, add_stub(function, way_onward(header)), header->continue_target);
    }
}

bool is_back_edge(const Block *header, const Block *pred)
{
    /* Blocks that are newer than the analysis count as unreachable, and none of them closes a loop. */
    return pred->reachable && dominates(header, pred);
}

Block *existing_preheader(const Block *header)
{
    Block *found = NULL;
    for_each_pred(pred, header) {
        if (is_back_edge(header, pred->block))
            continue;
        if (found)
            return NULL;
        found = pred->block;
    }
    bool has_other_role = header->merge_of || (header->continue_of && header->continue_of != header);
    return found && found->succs.count == 1 && !found->merge_inst && !has_other_role ? found : NULL;
}

uint32_t switch_literal_words(const Inst *switch_inst)
{
    return (scalar_width(arg(switch_inst, 0)->type) + 31) / 32;
}

uint32_t cfg_taken_slot(const Inst *branch, uint64_t bits)
{
    if (branch->op == SpvOpBranchConditional)
        return bits ? 0 : 1;
    uint32_t words = switch_literal_words(branch);
    uint64_t mask = UINT64_MAX >> (64 - scalar_width(arg(branch, 0)->type));
    for (uint32_t at = 1, slot = 1; at < branch->count; at += words, slot++) {
        uint64_t value = literal(branch, at) | (words > 1 ? (uint64_t)literal(branch, at + 1) << 32 : 0);
        if ((value & mask) == bits)
            return slot;
    }
    return 0;
}
