/* Sparse conditional constant propagation (Wegman and Zadeck, 1991): finds the values that are constant if only the
 * edges that can be taken are counted, replaces them, and removes the other edges. Spec constants, parameters and
 * memory are unknown.
 *
 * A block is first visited after its dominators, so an operand always has a value by the time it is asked for, and the
 * lattice needs no top. A value is OpUndef, then one constant, then NULL for unknown. */
#include "opt/edit/edit.h"
#include "opt/fold/constant.h"
#include "opt/transforms/phis.h"
#include "opt/transforms/structure.h"

typedef enum Exits {
    EXITS_NONE,
    EXITS_ONE,
    EXITS_ALL,
} Exits;

typedef struct BlockState {
    bool is_reached;
    bool is_visited;
    Exits exits;
    uint32_t slot; /* of the one exit */
} BlockState;

typedef struct Solver {
    Pass *pass;
    FloatRules rules;
    IdMap values;
    VEC(BlockState) states; /* by block index */
    uint32_t sweep;         /* blocks below this index have had their turn */
    Blocks late;            /* those that were reached only after it */
    Insts lowered;          /* values whose users have seen an older state */
    Insts candidates;       /* everything that had a value at first */
    ArgVec args;
} Solver;

static BlockState *state_of(const Solver *solver, const Block *block)
{
    return &solver->states.items[block->index];
}

static Inst *value_of(const Solver *solver, Inst *inst)
{
    return inst->flags & INST_PLAIN ? inst : map_get(&solver->values, inst);
}

static Inst *meet(Inst *a, Inst *b)
{
    if (!a || !b)
        return NULL;
    return a->op == SpvOpUndef ? b : a == b || b->op == SpvOpUndef ? a : NULL;
}

static void set_first_value(Solver *solver, Inst *inst, Inst *value)
{
    if (!value || value->type != inst->type)
        return;
    map_set(solver->pass->scratch, &solver->values, inst, value);
    vec_push(solver->pass->scratch, solver->candidates, inst);
}

static void lower(Solver *solver, Inst *inst, Inst *value)
{
    Inst *old = value_of(solver, inst);
    value = meet(old, value);
    if (value == old)
        return;
    map_set(solver->pass->scratch, &solver->values, inst, value);
    vec_push(solver->pass->scratch, solver->lowered, inst);
}

static bool has_bits(const Inst *value, uint64_t wanted)
{
    uint64_t bits;
    return value && constant_bits(value, &bits) && bits == wanted;
}

/* The operand that decides the result whatever the other one is. */
static Inst *absorbing_operand(const Solver *solver, const Inst *inst, uint64_t absorbing_bits)
{
    for_each_operand(operand, inst) {
        if (has_bits(value_of(solver, operand->def), absorbing_bits))
            return value_of(solver, operand->def);
    }
    return NULL;
}

static Inst *evaluate_partly(const Solver *solver, const Inst *inst)
{
    switch (inst->op) {
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd:
    case SpvOpIMul:
        return absorbing_operand(solver, inst, 0);
    case SpvOpLogicalOr:
        return absorbing_operand(solver, inst, 1);
    case SpvOpSelect: {
        Inst *condition = value_of(solver, arg(inst, 0));
        Inst *if_true = value_of(solver, arg(inst, 1)), *if_false = value_of(solver, arg(inst, 2));
        Inst *chosen = has_bits(condition, 0)                          ? if_false
                       : has_bits(condition, 1) || if_true == if_false ? if_true
                                                                       : NULL;
        return chosen && is_constant(chosen) ? chosen : NULL;
    }
    default:
        return NULL;
    }
}

static bool is_value(const Operand *operand)
{
    return operand->def && operand->def->op != SpvOpExtInstImport;
}

static Inst *evaluate_fully(Solver *solver, const Inst *inst)
{
    solver->args.count = 0;
    for_each_operand(operand, inst) {
        Arg value = is_value(operand) ? ID(value_of(solver, operand->def)) : operand_as_arg(operand);
        vec_push(solver->pass->scratch, solver->args, value);
    }
    return fold_constant(solver->pass, &solver->rules, inst->op, inst->type, ARGS_OF(solver->args), inst);
}

static inline Inst *evaluate(Solver *solver, const Inst *inst)
{
    for_each_operand(operand, inst) {
        if (!is_value(operand))
            continue;
        const Inst *value = value_of(solver, operand->def);
        if (!value || !is_constant(value))
            return evaluate_partly(solver, inst);
    }
    return evaluate_fully(solver, inst);
}

static bool can_be_taken(const Solver *solver, const Block *from, uint32_t slot)
{
    const BlockState *state = state_of(solver, from);
    return state->exits == EXITS_ALL || (state->exits == EXITS_ONE && state->slot == slot);
}

/* A phi meets each operand as it arrives or changes, and never looks at all of them again. */
static void take_edge(Solver *solver, Edge edge)
{
    BlockState *target = state_of(solver, edge.block);
    for_each_phi(phi, edge.block) {
        Inst *value = value_of(solver, arg(phi, edge.slot));
        if (target->is_reached)
            lower(solver, phi, value);
        else
            set_first_value(solver, phi, value);
    }
    if (!target->is_reached && edge.block->index < solver->sweep)
        vec_push(solver->pass->scratch, solver->late, edge.block);
    target->is_reached = true;
}

static void visit_terminator(Solver *solver, const Block *block)
{
    BlockState *state = state_of(solver, block);
    if (state->exits == EXITS_ALL)
        return;
    const Inst *condition = block->succs.count > 1 ? value_of(solver, arg(terminator(block), 0)) : NULL;
    uint64_t bits;
    if (condition && constant_bits(condition, &bits)) {
        state->exits = EXITS_ONE;
        state->slot = cfg_taken_slot(terminator(block), bits);
        take_edge(solver, block->succs.items[state->slot]);
        return;
    }
    state->exits = EXITS_ALL;
    for_each_succ(succ, block)
        take_edge(solver, *succ);
}

static void visit_block(Solver *solver, const Block *block)
{
    state_of(solver, block)->is_visited = true;
    for_each_inst(inst, block) {
        if (inst->type)
            set_first_value(solver, inst, evaluate(solver, inst));
    }
    visit_terminator(solver, block);
}

static void revisit_use(Solver *solver, const Operand *use)
{
    Inst *user = use->user;
    if (!user->block)
        return;
    if (user->op == SpvOpPhi) {
        Edge pred = user->block->preds.items[operand_index(use)];
        if (can_be_taken(solver, pred.block, pred.slot))
            lower(solver, user, value_of(solver, use->def));
    } else if (user == terminator(user->block) && state_of(solver, user->block)->is_visited) {
        visit_terminator(solver, user->block);
    } else if (value_of(solver, user)) {
        lower(solver, user, evaluate(solver, user));
    }
}

static void settle(Solver *solver)
{
    while (solver->lowered.count || solver->late.count) {
        if (solver->lowered.count) {
            Inst *inst = vec_pop(solver->lowered);
            for_each_use(use, inst)
                revisit_use(solver, use);
        } else {
            visit_block(solver, vec_pop(solver->late));
        }
    }
}

/* In structured order a join comes after all its forward edges, so only loops make values change. */
static void solve(Solver *solver, Function *function)
{
    cfg_analyze(function);
    solver->candidates.count = solver->states.count = 0;
    for_each_block(block, function)
        vec_push(solver->pass->scratch, solver->states, (BlockState){.is_reached = block == entry_block(function)});
    for_each_block(block, function) {
        solver->sweep = block->index + 1;
        if (state_of(solver, block)->is_reached)
            visit_block(solver, block);
        settle(solver);
    }
}

static void replace_constants(const Solver *solver)
{
    for_each(Inst, inst, solver->candidates) {
        Inst *value = value_of(solver, inst);
        if (value && is_constant(value) && pass_step(solver->pass))
            edit_replace(solver->pass, inst, value);
    }
    /* Only now, or a constant that is unused would be erased before it is known to be one. */
    for_each(Inst, inst, solver->candidates) {
        for (uint32_t i = 0; is_erased(inst) && i < inst->count; i++)
            edit_erase_if_unused(solver->pass, arg(inst, i));
    }
}

static void remove_dead_edges(const Solver *solver, Function *function)
{
    bool changed = false;
    for_each_block(block, function) {
        const BlockState *state = state_of(solver, block);
        if (state->exits == EXITS_ONE)
            changed |= fold_branch(solver->pass, block, state->slot);
    }
    if (!changed)
        return;
    dissolve_constructs(solver->pass, function);
    remove_trivial_phis(solver->pass, function);
    merge_block_chains(solver->pass, function);
}

static void run(Pass *pass)
{
    Solver solver = {.pass = pass, .rules = float_rules(pass)};
    for_each_defined_function(function, pass->module) {
        solve(&solver, function);
        replace_constants(&solver);
        remove_dead_edges(&solver, function);
    }
}

const PassInfo pass_sccp = {
    .name = "sccp",
    .summary = "Propagate constants along the edges that can be taken, and remove the other edges",
    .run = run,
};
