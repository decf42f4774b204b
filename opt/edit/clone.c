#include "opt/edit/edit.h"

#include "debuginfo/debuginfo.h"
#include "opt/analysis/pointers.h"

static Inst *copy_of(void *context, const Inst *original)
{
    const Cloner *cloner = context;
    return map_get(&cloner->copies, original);
}

static void set_copy(void *context, const Inst *original, Inst *copy)
{
    Cloner *cloner = context;
    map_set(cloner->pass->scratch, &cloner->copies, original, copy);
    vec_push(cloner->pass->scratch, cloner->originals, original);
}

void cloner_init(Cloner *cloner, Pass *pass)
{
    *cloner = (Cloner){.pass = pass, .debug = NEW(pass->scratch, DebugCloner)};
    *cloner->debug = (DebugCloner){.info = pass->debug, .copy_of = copy_of, .set_copy = set_copy, .context = cloner};
}

void cloner_begin(Cloner *cloner, const Inst *call)
{
    while (cloner->originals.count)
        map_set(cloner->pass->scratch, &cloner->copies, vec_pop(cloner->originals), NULL);
    debug_begin_clone(cloner->debug, call);
}

void cloner_substitute(Cloner *cloner, const Inst *original, Inst *value)
{
    /* HLSL that is not yet legalized passes a part of a buffer as `this`. */
    if (original->op == SpvOpFunctionParameter && is_access_chain(value) && !may_be_shown(storage_class(value)))
        edit_point_at_variable(cloner->pass, value);
    set_copy(cloner, original, value);
}

Inst *cloner_value(const Cloner *cloner, Inst *original)
{
    Inst *copy = copy_of((void *)cloner, original);
    return copy ? copy : original;
}

Block *cloner_block(const Cloner *cloner, Block *original)
{
    return original ? cloner_value(cloner, &original->label)->block : NULL;
}

static Inst *clone_inst(Cloner *cloner, const Inst *original, Block *block)
{
    Inst *copy = ir_clone_unlinked(cloner->pass->module, original);
    ir_append(block, copy);
    set_copy(cloner, original, copy);
    return copy;
}

void edit_clone_variables(Cloner *cloner, const Function *callee, Function *caller)
{
    for_each_variable(variable, callee) {
        Inst *copy = clone_inst(cloner, variable, entry_block(caller));
        if (initializer_of(copy))
            copy->count--;
        ir_link_operands(copy);
        debug_clone(cloner->debug, variable, copy);
    }
}

static void clone_contents(Cloner *cloner, const Block *block, Block *copy)
{
    for_each_phi(phi, block) {
        /* Its values arrive with the edges. */
        if (!copy_of(cloner, phi))
            clone_inst(cloner, phi, copy)->count = 0;
    }
    for_each_inst(inst, block) {
        /* Definitions come before their uses in block order, phis aside. */
        Inst *twin = ir_clone_through(cloner->pass->module, inst, &cloner->copies);
        ir_append(copy, twin);
        set_copy(cloner, inst, twin);
    }
}

static void clone_edges(Cloner *cloner, const Block *block, Block *copy, Block *first)
{
    Module *module = cloner->pass->module;
    for_each_succ(succ, block) {
        Block *target = succ->block == first ? first : cloner_block(cloner, succ->block);
        cfg_connect(copy, target);
        for_each_phi(phi, succ->block) {
            Inst *receiver = target == succ->block ? phi : cloner_value(cloner, phi);
            ir_append_operand(module, receiver, ID(cloner_value(cloner, arg(phi, succ->slot))));
        }
    }
    if (!block->merge_inst)
        return;
    /* A merge block or continue target outside the copy stays with the original header. */
    Block *merge = cloner_block(cloner, block->merge);
    Block *continue_target = cloner_block(cloner, block->continue_target);
    cfg_set_header(copy, ir_clone_unlinked(module, block->merge_inst), merge == block->merge ? NULL : merge,
                   continue_target == block->continue_target ? NULL : continue_target);
}

/* Only remarks read this location. It is the loop's own line, whatever has since been merged into the header. */
static void place_loop(Cloner *cloner, const Block *block)
{
    if (is_loop_header(block))
        debug_move_to_call(cloner->debug, block->merge_inst);
}

void edit_clone_blocks(Cloner *cloner, Blocks blocks, Function *function)
{
    for_each(Block, block, blocks) {
        Block *copy = edit_add_block(cloner->pass, function);
        copy->in_continue = block->in_continue;
        set_copy(cloner, &block->label, &copy->label);
        clone_contents(cloner, block, copy);
    }
    for_each(Block, block, blocks) {
        clone_edges(cloner, block, cloner_block(cloner, block), blocks.items[0]);
        for_each_inst(inst, block)
            debug_clone(cloner->debug, inst, cloner_value(cloner, inst));
        place_loop(cloner, cloner_block(cloner, block));
    }
}

/* As with a clone, simplify is to look at all of it again in its new surroundings. */
void edit_move_body(Cloner *cloner, Function *callee, Function *caller)
{
    /* They become ghosts but stay in their list, which can still be walked forwards. */
    for_each_in_list(parameter, callee->parameters) {
        ir_replace_uses(parameter, cloner_value(cloner, parameter));
        parameter->flags |= INST_ERASED;
        parameter->replacement = cloner_value(cloner, parameter);
    }
    for_each_variable(variable, callee) {
        if (initializer_of(variable))
            ir_swap_remove_operand(variable, variable->count - 1);
        ir_append(entry_block(caller), variable);
        debug_move_to_call(cloner->debug, variable);
    }
    for_each_block(block, callee) {
        cfg_add_block(caller, block);
        for_each_phi(phi, block)
            phi->flags &= (uint16_t)~INST_SETTLED;
        for_each_inst(inst, block) {
            inst->flags &= (uint16_t)~INST_SETTLED;
            debug_move_to_call(cloner->debug, inst);
        }
        place_loop(cloner, block);
    }
    callee->variables = (InstList){0};
    callee->blocks = (Blocks){0};
}
