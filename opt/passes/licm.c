/* Moves what is the same on every trip to just before the loop, innermost loops first. An instruction that could fault
 * moves only if the first trip is sure to run it. What moves loses its line, so only the work of every trip does.
 *
 * A hoisted value takes a register for the whole loop, and vector registers limit how many invocations a GPU runs at
 * once. Only the driver can weigh that, so with `selective`, just what fits in scalar registers moves.
 *
 * Left alone: convergent instructions, image handles, loads of memory that can change, and the loops of kernels. */
#include "opt/analysis/loops.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"

enum {
    SETTING_SELECTIVE,
    /* A new preheader is a label and a branch, and a phi or two if the loop has several ways in. */
    FEWEST_FOR_NEW_PREHEADER = 3,
    MOST_STEPS_TO_SOURCES = 16,
};

enum {
    NOT_ASKED,
    SHARED,
    NOT_SHARED,
};

typedef struct Hoister {
    Pass *pass;
    Aliases aliases;
    Trip trip;
    IdMap leaving;     /* the loop that an instruction is chosen to leave; for a variable, that a load of it is */
    IdNumbers sharing; /* what is_shared() has answered */
    Insts chosen;
} Hoister;

static bool is_invariant(const Hoister *hoister, const Loop *loop, const Inst *inst)
{
    for_each_operand(operand, inst) {
        const Block *block = operand->def ? operand->def->block : NULL;
        /* A block that is newer than the analysis may be the preheader of a loop inside this one. */
        bool is_inside = block && (!block->reachable || loop_contains(loop, block));
        if (is_inside && map_get(&hoister->leaving, operand->def) != loop)
            return false;
    }
    return true;
}

/* Whether the pointer is within memory that is known to be there. A descriptor is, once something is read from it. */
static bool is_safe_address(const Hoister *hoister, const Loop *loop, Inst *pointer)
{
    AccessPath path = path_of(pointer);
    const Inst *type = path.root->op == SpvOpVariable ? pointee_type(path.root) : NULL;
    if (!type)
        return false;
    bool is_bound = type->op == SpvOpTypeStruct && map_get(&hoister->leaving, path.root) == loop;
    if (!is_bound && storage_class(path.root) != SpvStorageClassPushConstant &&
        storage_class(path.root) != SpvStorageClassInput)
        return false;
    for (uint32_t i = 0; i < path.depth; i++) {
        uint32_t index;
        if (!constant_index(path.indexes[i], &index) || index >= part_count(type))
            return false;
        type = part_type(type, index);
    }
    return true;
}

static bool can_hoist(Hoister *hoister, const Loop *loop, Inst *inst, bool surely_runs)
{
    if (!inst->type || !inst->uses || !is_invariant(hoister, loop, inst))
        return false;
    if (is_access_chain(inst))
        return surely_runs || is_safe_address(hoister, loop, inst);
    if (type_is_opaque(inst->type))
        return false;
    if (is_read_only_load(&hoister->aliases, inst))
        return surely_runs || is_safe_address(hoister, loop, arg(inst, 0));
    uint32_t traits = ir_traits(inst);
    return !(traits & TRAITS_MAY_DO_ANYTHING) && (surely_runs || traits & TRAIT_SPECULATABLE);
}

/* Whether the value comes from constants and read-only buffers alone, so that invocations share one copy of it. */
// NOLINTNEXTLINE(misc-no-recursion): MOST_STEPS_TO_SOURCES bounds it
static bool is_shared(Hoister *hoister, const Inst *value, uint32_t steps)
{
    if (is_variable(value))
        return !value->block && storage_class(value) != SpvStorageClassInput;
    if (!value->block)
        return true;
    if (number_get(&hoister->sharing, value) == NOT_ASKED) {
        bool is_pure = value->op != SpvOpPhi && value->op != SpvOpFunctionParameter &&
                       (!(ir_traits(value) & TRAITS_MAY_DO_ANYTHING) || is_read_only_load(&hoister->aliases, value));
        bool shared = is_pure && steps < MOST_STEPS_TO_SOURCES;
        for_each_operand(operand, value)
            shared = shared && (!operand->def || is_shared(hoister, operand->def, steps + 1));
        number_set(hoister->pass->scratch, &hoister->sharing, value, shared ? SHARED : NOT_SHARED);
    }
    return number_get(&hoister->sharing, value) == SHARED;
}

/* Many GPUs do all arithmetic on floats in vector registers. */
static bool is_worth_hoisting(Hoister *hoister, const Inst *inst)
{
    if (!hoister->pass->settings[SETTING_SELECTIVE])
        return true;
    bool is_float = inst->type->op == SpvOpTypeMatrix || component_type(inst->type)->op == SpvOpTypeFloat;
    return (inst->op == SpvOpLoad || !is_float) && is_shared(hoister, inst, 0);
}

/* Whether the first trip, if it reaches the block, is sure to go on inside the loop. Raises `farthest` to the index of
 * each block that it may go on to. */
static bool first_trip_passes(Hoister *hoister, const Loop *loop, Block *block, uint32_t *farthest)
{
    if (inner_loop(block) != loop->header)
        return false;
    if (!trip_run_block(&hoister->trip, block))
        return true;
    for_each_inst(inst, block) {
        if (inst->op != SpvOpStore && disturbs(inst, EXPOSED_TO_EFFECTS))
            return false;
    }
    for (uint32_t slot = 0; slot < block->succs.count; slot++) {
        const Block *next = successor(block, slot);
        if (!trip_may_take(&hoister->trip, block, slot))
            continue;
        if (!loop_contains(loop, next))
            return false;
        if (next->index > *farthest)
            *farthest = next->index;
    }
    return block->succs.count > 0;
}

static void choose_in_block(Hoister *hoister, Loop *loop, Block *block, bool surely_runs)
{
    Arena *scratch = hoister->pass->scratch;
    for_each_inst(inst, block) {
        if (can_hoist(hoister, loop, inst, surely_runs) && is_worth_hoisting(hoister, inst)) {
            map_set(scratch, &hoister->leaving, inst, loop);
            vec_push(scratch, hoister->chosen, inst);
            if (inst->op == SpvOpLoad && is_variable(pointer_root(arg(inst, 0))))
                map_set(scratch, &hoister->leaving, pointer_root(arg(inst, 0)), loop);
        }
        /* A call, for one, may end the invocation. */
        surely_runs = surely_runs && (inst->op == SpvOpStore || !disturbs(inst, EXPOSED_TO_EFFECTS));
    }
}

static void hoist_from(Hoister *hoister, Loop *loop)
{
    hoister->chosen.count = 0;
    trip_start(&hoister->trip, loop);
    bool stays_inside = true;
    uint32_t farthest = loop->header->index;
    for_each(Block, block, loop->blocks) {
        if (inner_loop(block) == loop->header && dominates(block, loop->latch))
            choose_in_block(hoister, loop, block, stays_inside && farthest == block->index);
        stays_inside = stays_inside && first_trip_passes(hoister, loop, block, &farthest);
    }
    if (!hoister->chosen.count ||
        (hoister->chosen.count < FEWEST_FOR_NEW_PREHEADER && !existing_preheader(loop->header)) ||
        !pass_step(hoister->pass))
        return;
    Inst *position = terminator(edit_preheader(hoister->pass, loop->header));
    for_each(Inst, inst, hoister->chosen)
        edit_hoist(hoister->pass, inst, position);
}

static void run(Pass *pass)
{
    Hoister hoister = {.pass = pass, .aliases = aliases_new(pass)};
    hoister.trip = trip_new(&hoister.aliases);
    for_each_defined_function(function, pass->module) {
        Loops loops = find_loops(pass->scratch, function);
        for_each(Loop, loop, loops)
            hoist_from(&hoister, loop);
    }
}

const PassInfo pass_licm = {
    .name = "licm",
    .summary = "Move what is the same on every trip out of a loop",
    .run = run,
    .settings = {[SETTING_SELECTIVE] = {"selective", 0}},
};
