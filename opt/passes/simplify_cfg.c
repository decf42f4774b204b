/* Cleans up control flow: constant branches, needless constructs, empty blocks, trivial phis, small conditionals that
 * can be selects, and chains of blocks. Each rewrite can open the way for the others, so they run in rounds. */
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"
#include "opt/transforms/phis.h"
#include "opt/transforms/structure.h"

enum {
    SETTING_FLATTEN,
    /* Whether to remove an arm that only assigns, breaks, continues or returns. It costs a driver nothing, and is a
     * line that a debugger can stop at. */
    SETTING_ARMS,
    /* Each round peels one level of nesting at least, and a deeper nest is not worth a cost that grows with it. */
    MOST_ROUNDS = 12,
};

static bool has_one_target(const Block *block)
{
    for_each_succ(succ, block) {
        if (succ->block != successor(block, 0))
            return false;
    }
    return true;
}

static bool fold_branches(Pass *pass, Function *function)
{
    bool changed = false;
    for_each_block(block, function) {
        if (block->succs.count < 2)
            continue;
        Inst *condition = arg(terminator(block), 0);
        uint64_t bits;
        bool is_known = constant_bits(condition, &bits);
        if ((is_known || has_one_target(block)) &&
            fold_branch(pass, block, is_known ? cfg_taken_slot(terminator(block), bits) : 0)) {
            edit_erase_if_unused(pass, condition);
            changed = true;
        }
    }
    return changed;
}

static bool is_plain(const Block *block)
{
    return !block->merge_inst && !block->merge_of && !block->continue_of;
}

static bool is_arm(const Block *block)
{
    return block->preds.count == 1 && is_plain(block) && terminator(block)->op == SpvOpBranch && !block->phis.first;
}

/* Two edges between the same blocks must bring the same values. */
static bool phis_allow_edge(const Block *from, const Block *target, uint32_t slot)
{
    if (!target->phis.first)
        return true;
    if (from->succs.count > 2)
        return false;
    for_each_succ(succ, from) {
        if (succ->block != target)
            continue;
        for_each_phi(phi, target) {
            if (arg(phi, succ->slot) != arg(phi, slot))
                return false;
        }
    }
    return true;
}

static bool can_skip(const Pass *pass, const Block *block)
{
    if (!is_arm(block) || block->body.first != terminator(block))
        return false;
    const Block *pred = predecessor(block, 0);
    const Block *target = successor(block, 0);
    if (!pass->settings[SETTING_ARMS] && (target->phis.first || target != pred->merge))
        return false;
    bool is_exit = terminator(pred)->op == SpvOpSwitch ? target == pred->merge : is_exit_target(target);
    /* A loop header can be an exit's target too, but its back edge must stay where it is. */
    if (pass->module->structured ? !is_exit || target->index <= block->index : is_loop_header(target))
        return false;
    return pred->succs.count > 1 && phis_allow_edge(pred, target, block->succs.items[0].slot);
}

static void skip_block(Pass *pass, Block *block)
{
    Edge from = block->preds.items[0];
    Edge to = block->succs.items[0];
    edit_abandon_block(pass, block, to.block);
    uint32_t slot = edit_redirect(pass, from.block, from.slot, to.block);
    for_each_phi(phi, to.block)
        edit_set_operand(pass, &phi->operands[slot], arg(phi, to.slot));
    /* This cannot wait for a round that may not come, since SPIR-V 1.6 forbids two equal targets. */
    if (terminator(from.block)->op == SpvOpBranchConditional && has_one_target(from.block)) {
        Inst *condition = arg(terminator(from.block), 0);
        edit_fold_branch(pass, from.block, 0);
        edit_erase_if_unused(pass, condition);
    }
}

/* `if (c) break;` needs no merge block, since its other path just goes on. */
static bool is_conditional_exit(const Block *block)
{
    if (!block->merge || is_loop_header(block) || terminator(block)->op != SpvOpBranchConditional ||
        block->merge->preds.count != 1)
        return false;
    bool merge_first = successor(block, 0) == block->merge;
    const Block *other = successor(block, merge_first);
    return successor(block, !merge_first) == block->merge && other != block->merge && is_exit_target(other);
}

static bool skip_empty_blocks(Pass *pass, Function *function)
{
    bool changed = false;
    for_each_block(block, function) {
        if (can_skip(pass, block) && pass_step(pass)) {
            skip_block(pass, block);
            changed = true;
        }
    }
    if (changed)
        dissolve_constructs(pass, function);
    for_each_block(block, function) {
        if (is_conditional_exit(block) && pass_step(pass)) {
            edit_drop_merge(pass, block);
            changed = true;
        }
    }
    return changed;
}

/* Whether a load cannot fault and gives the same value wherever it is. */
static bool is_safe_load(const Inst *load)
{
    const Inst *pointer = arg(load, 0);
    bool is_direct = pointer->op == SpvOpVariable && storage_class(pointer) == SpvStorageClassInput;
    return is_direct && !find_decoration(pointer, SpvDecorationBuiltIn) && !is_pinned_access(load);
}

static bool is_cheap(const Inst *inst)
{
    if (inst->op == SpvOpLoad)
        return is_safe_load(inst);
    return ir_traits(inst) & TRAIT_SPECULATABLE && !type_is_opaque(inst->type) && inst->op != SpvOpMatrixTimesMatrix;
}

/* The instructions that a select of this type takes, or 0 if the module cannot have one. */
static uint32_t select_cost(const Module *module, const Inst *type)
{
    if (is_scalar_type(type))
        return 1;
    if (type->op != SpvOpTypeVector)
        return 0;
    return module->version >= SPIRV_VERSION(1, 4) ? 1 : 2;
}

/* Finds the edge by which one side of the branch reaches `join`, and adds what flattening it costs. */
static bool find_side(const Block *header, uint32_t side, const Block *join, uint32_t *slot, uint32_t *cost)
{
    Edge edge = header->succs.items[side];
    if (edge.block != join) {
        if (!is_arm(edge.block) || successor(edge.block, 0) != join)
            return false;
        for (const Inst *inst = edge.block->body.first; inst->next; inst = inst->next) {
            if (!is_cheap(inst) || !(*cost)--)
                return false;
        }
        edge = edge.block->succs.items[0];
    }
    *slot = edge.slot;
    return true;
}

static Inst *make_select(Pass *pass, Inst *branch, const Inst *phi, const uint32_t *slots)
{
    Module *module = pass->module;
    Inst *condition = arg(branch, 0);
    if (select_cost(module, phi->type) > 1) {
        uint32_t count = component_count(phi->type);
        Arg *copies = NEW_ARRAY(pass->scratch, Arg, count);
        for (uint32_t i = 0; i < count; i++)
            copies[i] = ID(condition);
        condition = edit_insert(pass, branch, SpvOpCompositeConstruct, type_vector(module, condition->type, count),
                                (Args){copies, count});
    }
    Inst *select = edit_insert(pass, branch, SpvOpSelect, phi->type,
                               ARGS(ID(condition), ID(arg(phi, slots[0])), ID(arg(phi, slots[1]))));
    edit_decorate_like(pass, select, phi);
    return select;
}

static bool flatten(Pass *pass, Block *header)
{
    Block *join = header->merge;
    Inst *branch = terminator(header);
    if (!join || is_loop_header(header) || branch->op != SpvOpBranchConditional || join->preds.count != 2 ||
        literal(header->merge_inst, 0) & SpvSelectionControlDontFlattenMask)
        return false;
    uint32_t allowance = pass->settings[SETTING_FLATTEN];
    uint32_t slots[2];
    if (!find_side(header, 0, join, &slots[0], &allowance) || !find_side(header, 1, join, &slots[1], &allowance))
        return false;
    for_each_phi(phi, join) {
        uint32_t cost = select_cost(pass->module, phi->type);
        if (!cost || cost > allowance)
            return false;
        allowance -= cost;
    }
    if (!pass_step(pass))
        return false;

    for (uint32_t side = 0; side < 2; side++) {
        Block *arm = successor(header, side);
        if (arm == join)
            continue;
        edit_abandon_block(pass, arm, join);
        while (arm->body.first != terminator(arm))
            edit_hoist(pass, arm->body.first, branch);
    }
    for_each_phi(phi, join)
        edit_replace(pass, phi, make_select(pass, branch, phi, slots));
    edit_drop_merge(pass, header);
    edit_terminate(pass, header, NULL, SpvOpBranch, NO_ARGS);
    edit_connect(pass, header, join);
    return true;
}

static bool flatten_selections(Pass *pass, Function *function)
{
    bool changed = false;
    for_each_block(block, function)
        changed |= block->merge_inst && pass->settings[SETTING_FLATTEN] && flatten(pass, block);
    edit_prune(pass, function);
    return changed;
}

static void simplify_cfg(Pass *pass, Function *function)
{
    bool changed = true;
    for (uint32_t round = 0; changed && round < MOST_ROUNDS; round++) {
        cfg_analyze(function);
        changed = fold_branches(pass, function);
        changed |= dissolve_constructs(pass, function);
        changed |= remove_trivial_phis(pass, function);
        merge_block_chains(pass, function);
        changed |= flatten_selections(pass, function);
        changed |= skip_empty_blocks(pass, function);
    }
    merge_block_chains(pass, function);
}

static void run(Pass *pass)
{
    for_each_defined_function(function, pass->module)
        simplify_cfg(pass, function);
}

const PassInfo pass_simplify_cfg = {
    .name = "simplify-cfg",
    .summary = "Fold constant branches, merge blocks, and turn small conditionals into selects",
    .run = run,
    .settings = {[SETTING_FLATTEN] = {"flatten", 4}, [SETTING_ARMS] = {"arms", 1}},
};
