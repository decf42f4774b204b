/* Turns early returns into breaks. The body is wrapped in a switch without cases, whose merge block holds the one
 * return. A break leaves only the innermost loop or switch, so each of those that holds a return gets a relay at its
 * merge: a phi says whether the function carries on, and if not, control breaks on outwards. */
#include "opt/transforms/structure.h"

#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/transforms/phis.h"

/* A block that is on its way out of the function, and that lacks only its last edge. */
typedef struct Escape {
    Block *block;
    Inst *value;
} Escape;

typedef VEC(Escape) Escapes;

typedef struct Merger {
    Pass *pass;
    Function *function;
    Escapes *escapes; /* by the index of the header that they must leave next */
    Escapes outermost;
    bool has_relays;
} Merger;

/* `from` is where the escape starts, as far as nesting goes. A break from a switch may leave the loop around it at
 * once. */
static void add_escape(Merger *merger, const Block *from, Escape escape)
{
    const Block *next = from->loop ? from->loop : from->breakable;
    Escapes *list = next ? &merger->escapes[next->index] : &merger->outermost;
    vec_push(merger->pass->scratch, *list, escape);
}

/* Returns the phi of the escapes' values, if the function has a value. */
static Inst *gather(Merger *merger, Escapes escapes, Block *target, Inst *carries_on)
{
    Pass *pass = merger->pass;
    Inst *type = merger->function->def.type;
    Inst *value = type->op == SpvOpTypeVoid ? NULL : edit_add_phi(pass, target, type);
    for (const Escape *escape = escapes.items; escape != escapes.items + escapes.count; escape++) {
        uint32_t slot = edit_connect(pass, escape->block, target);
        if (value)
            edit_set_operand(pass, &value->operands[slot], escape->value);
        if (carries_on)
            edit_set_operand(pass, &carries_on->operands[slot], constant_bool(pass->module, false));
    }
    return value;
}

static void add_relay(Merger *merger, Block *header)
{
    Pass *pass = merger->pass;
    Block *relay;
    Inst *carries_on = NULL;
    if (header->merge) {
        relay = edit_add_landing(pass, header->merge);
        carries_on = edit_add_phi(pass, relay, type_bool(pass->module));
        for_each_operand(operand, carries_on)
            edit_set_operand(pass, operand, constant_bool(pass->module, true));
        edit_make_conditional(pass, relay, carries_on);
    } else {
        relay = edit_add_block(pass, merger->function);
        edit_terminate(pass, relay, terminator(header), SpvOpBranch, NO_ARGS);
        edit_set_merge(pass, header, relay, header->continue_target);
    }
    add_escape(merger, header, (Escape){relay, gather(merger, merger->escapes[header->index], relay, carries_on)});
    merger->has_relays = true;
}

bool has_early_return(Function *function)
{
    cfg_analyze(function);
    uint32_t returns = 0;
    for_each_block(block, function) {
        if (is_return(terminator(block)))
            returns += block->construct ? 2 : 1;
    }
    return returns > 1;
}

static bool is_used_after(const Inst *inst, const Block *header)
{
    for_each_use(use, inst) {
        if (header->merge && use->user->block && use->user->block->index >= header->merge->index)
            return true;
    }
    return false;
}

bool can_merge_returns(Function *function)
{
    const Module *module = function->module;
    if (!module->structured || !has_early_return(function))
        return true;
    /* A module that may return a pointer may also choose between two. */
    if (function->def.type->op != SpvOpTypeVoid && !is_pointer_type(function->def.type) &&
        type_is_opaque(function->def.type))
        return false;
    for_each_block(block, function) {
        const Block *header = inner_breakable(block);
        for (const Inst *inst = block->body.first; header && inst; inst = inst->next) {
            if (inst->type && is_storage_only(module, inst->type) && is_used_after(inst, header))
                return false;
        }
    }
    return true;
}

static void wrap_body(Pass *pass, Function *function, Block *exit)
{
    Block *entry = entry_block(function);
    Block *body = edit_split_block(pass, entry->body.first);
    edit_terminate(pass, entry, NULL, SpvOpSwitch, ARGS(ID(constant_uint(pass->module, 0))));
    edit_connect(pass, entry, body);
    edit_make_selection(pass, entry, exit);
}

/* No pass takes a phi of aggregates apart, so one that holds a resource is returned through a variable. */
static Inst *store_results(Pass *pass, Function *function)
{
    Inst *type = function->def.type;
    if (!is_aggregate_type(type) || !holds_resource(pass->module, type))
        return NULL;
    Inst *result = edit_add_variable(pass, function, type_pointer(pass->module, SpvStorageClassFunction, type), NULL);
    for_each_block(block, function) {
        Inst *last = terminator(block);
        if (last->op == SpvOpReturnValue) {
            edit_insert(pass, last, SpvOpStore, NULL, ARGS(ID(result), ID(arg(last, 0))));
            edit_set_operand(pass, &last->operands[0], constant_undef(pass->module, type));
        }
    }
    return result;
}

void merge_returns(Pass *pass, Function *function)
{
    if (!has_early_return(function))
        return;
    Inst *result = store_results(pass, function);
    Blocks blocks = function->blocks;
    Merger merger = {.pass = pass, .function = function, .escapes = NEW_ARRAY(pass->scratch, Escapes, blocks.count)};
    for_each(Block, block, blocks) {
        const Inst *last = terminator(block);
        if (is_return(last)) {
            add_escape(&merger, block, (Escape){block, last->count ? arg(last, 0) : NULL});
            edit_terminate(pass, block, NULL, SpvOpBranch, NO_ARGS);
        }
    }
    for (uint32_t i = blocks.count; i-- > 0;) {
        if (merger.escapes[i].count)
            add_relay(&merger, blocks.items[i]);
    }

    Block *exit = edit_add_block(pass, function);
    Inst *value = gather(&merger, merger.outermost, exit, NULL);
    const Inst *near = terminator(vec_last(merger.outermost).block);
    Inst *last =
        edit_terminate(pass, exit, near, value ? SpvOpReturnValue : SpvOpReturn, value ? ARGS(ID(value)) : NO_ARGS);
    if (result)
        edit_set_operand(pass, &last->operands[0],
                         edit_insert(pass, last, SpvOpLoad, function->def.type, ARGS(ID(result))));
    if (pass->module->structured)
        wrap_body(pass, function, exit);
    if (merger.has_relays)
        repair_dominance(pass, function);
    dissolve_constructs(pass, function);
    remove_trivial_phis(pass, function);
}
