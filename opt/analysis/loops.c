#include "opt/analysis/loops.h"

#include "opt/analysis/pointers.h"
#include "opt/fold/constant.h"

enum {
    MOST_OPERANDS_FOLDED = 16,
};

static Loop *new_loop(Arena *arena, Block *header)
{
    Loop *loop = NEW(arena, Loop);
    loop->header = header;
    loop->blocks.items = header->function->blocks.items + header->index;
    loop->blocks.count = cfg_construct_end(header) - header->index;
    for_each_pred(pred, header) {
        if (dominates(header, pred->block))
            loop->latch = pred->block;
    }
    return loop;
}

Loops find_loops(Arena *arena, Function *function)
{
    Loops loops = {0};
    Loops open = {0};
    if (!function->module->structured)
        return loops;
    cfg_analyze(function);
    for_each_block(block, function) {
        while (open.count && !loop_contains(vec_last(open), block))
            vec_push(arena, loops, vec_pop(open));
        Loop *loop = is_loop_header(block) && block->continue_target ? new_loop(arena, block) : NULL;
        if (loop && loop->latch)
            vec_push(arena, open, loop);
    }
    while (open.count)
        vec_push(arena, loops, vec_pop(open));
    return loops;
}

/* The value that a phi of the header has on the first trip, or NULL if that depends on the way in. */
static Inst *loop_entry_value(const Loop *loop, const Inst *phi)
{
    Inst *value = NULL;
    for (uint32_t slot = 0; slot < phi->count; slot++) {
        if (predecessor(loop->header, slot) == loop->latch)
            continue;
        if (value && value != arg(phi, slot))
            return NULL;
        value = arg(phi, slot);
    }
    return value;
}

Trip trip_new(Aliases *aliases)
{
    return (Trip){.aliases = aliases, .floats = float_rules(aliases->pass)};
}

bool trip_start(Trip *trip, const Loop *loop)
{
    Arena *scratch = trip->aliases->pass->scratch;
    trip->loop = loop;
    trip->visits.count = trip->carried.count = 0;
    vec_reserve(scratch, trip->visits, loop->blocks.count);
    bool has_constant = false;
    for_each_phi(phi, loop->header) {
        Inst *value = loop_entry_value(loop, phi);
        bool is_known = value && is_constant(value);
        vec_push(scratch, trip->carried, is_known ? value : NULL);
        has_constant |= is_known;
    }
    return has_constant;
}

Inst *trip_constant(const Trip *trip, Inst *value)
{
    if (is_constant(value))
        return value;
    return loop_contains(trip->loop, value->block) ? map_get(&trip->constants, value) : NULL;
}

bool trip_may_take(const Trip *trip, const Block *from, uint32_t slot)
{
    Visit visit = trip_visit(trip, from);
    return visit.is_reached && (visit.taken_slot == ANY_SLOT || visit.taken_slot == slot);
}

/* What the value is when the loop with this header is entered. */
static Inst *on_entry(const Block *header, Inst *value)
{
    for (uint32_t slot = 0; value->op == SpvOpPhi && value->block == header && slot < value->count; slot++) {
        if (predecessor(header, slot)->index < header->index)
            return arg(value, slot);
    }
    return value;
}

bool trip_bounds_loop(const Trip *trip, const Block *inner)
{
    for (uint32_t i = 0; inner->merge && i < inner->merge->preds.count; i++) {
        const Inst *branch = terminator(predecessor(inner->merge, i));
        const Inst *test = branch->op == SpvOpBranchConditional ? arg(branch, 0) : NULL;
        if (!test || test->op < SpvOpIEqual || test->op > SpvOpFUnordGreaterThanEqual)
            continue;
        Inst *left = on_entry(inner, arg(test, 0));
        Inst *right = on_entry(inner, arg(test, 1));
        if (trip_constant(trip, left) && trip_constant(trip, right) && !(is_constant(left) && is_constant(right)))
            return true;
    }
    return false;
}

static bool is_reached(const Trip *trip, const Block *block)
{
    for_each_pred(pred, block) {
        if (loop_contains(trip->loop, pred->block) && pred->block->index < block->index &&
            trip_may_take(trip, pred->block, pred->slot))
            return true;
    }
    return false;
}

static Inst *evaluate_phi(const Trip *trip, const Inst *phi)
{
    Inst *value = NULL;
    for (uint32_t slot = 0; slot < phi->count; slot++) {
        Edge pred = phi->block->preds.items[slot];
        if (!loop_contains(trip->loop, pred.block) || pred.block->index >= phi->block->index)
            return NULL;
        if (!trip_may_take(trip, pred.block, pred.slot))
            continue;
        Inst *arriving = trip_constant(trip, arg(phi, slot));
        if (!arriving || (value && value != arriving))
            return NULL;
        value = arriving;
    }
    return value;
}

/* Reads a table that keeps its initializer. */
static Inst *evaluate_load(const Trip *trip, const Inst *load)
{
    const Inst *root = pointer_root(arg(load, 0));
    if (!fixed_initializer(root) || !is_read_only_load(trip->aliases, load))
        return NULL;
    AccessPath path = path_of(arg(load, 0));
    Inst *value = path.root == root ? arg(root, 1) : NULL;
    for (uint32_t i = 0; value && i < path.depth; i++) {
        const Inst *known = trip_constant(trip, path.indexes[i]);
        uint32_t index;
        value =
            known && constant_index(known, &index) ? constant_part(trip->aliases->pass->module, value, index) : NULL;
    }
    return value && is_constant(value) && value->type == load->type ? value : NULL;
}

static Inst *evaluate(const Trip *trip, const Inst *inst)
{
    if (inst->op == SpvOpLoad)
        return evaluate_load(trip, inst);
    if (inst->count > MOST_OPERANDS_FOLDED || ir_traits(inst) & TRAITS_MAY_DO_ANYTHING)
        return NULL;
    Arg args[MOST_OPERANDS_FOLDED];
    for (uint32_t i = 0; i < inst->count; i++) {
        args[i] = operand_as_arg(&inst->operands[i]);
        if (!args[i].def || !args[i].def->type)
            continue;
        args[i].def = trip_constant(trip, args[i].def);
        if (!args[i].def)
            return NULL;
    }
    Inst *value =
        fold_constant(trip->aliases->pass, &trip->floats, inst->op, inst->type, (Args){args, inst->count}, inst);
    return value && is_constant(value) ? value : NULL;
}

static uint32_t taken_slot(const Trip *trip, const Block *block)
{
    if (block->succs.count < 2)
        return ANY_SLOT;
    /* A nested loop cannot just lose its back edge. */
    for_each_succ(succ, block) {
        if (succ->block != trip->loop->header && succ->block->reachable && succ->block->index <= block->index)
            return ANY_SLOT;
    }
    const Inst *condition = trip_constant(trip, arg(terminator(block), 0));
    uint64_t bits;
    return condition && constant_bits(condition, &bits) ? cfg_taken_slot(terminator(block), bits) : ANY_SLOT;
}

bool trip_run_block(Trip *trip, const Block *block)
{
    Arena *scratch = trip->aliases->pass->scratch;
    bool is_header = block == trip->loop->header;
    Visit *visit = &trip->visits.items[block->index - trip->loop->header->index];
    visit->is_reached = is_header || is_reached(trip, block);
    if (!visit->is_reached)
        return false;
    uint32_t place = 0;
    for_each_phi(phi, block)
        map_set(scratch, &trip->constants, phi, is_header ? trip->carried.items[place++] : evaluate_phi(trip, phi));
    for_each_inst(inst, block) {
        if (inst->type)
            map_set(scratch, &trip->constants, inst, evaluate(trip, inst));
    }
    visit->taken_slot = taken_slot(trip, block);
    return true;
}

bool trip_advance(Trip *trip)
{
    const Loop *loop = trip->loop;
    for (uint32_t slot = 0; slot < loop->latch->succs.count; slot++) {
        Edge edge = loop->latch->succs.items[slot];
        if (edge.block != loop->header || !trip_may_take(trip, loop->latch, slot))
            continue;
        uint32_t place = 0;
        for_each_phi(phi, loop->header)
            trip->carried.items[place++] = trip_constant(trip, arg(phi, edge.slot));
        return true;
    }
    return false;
}
