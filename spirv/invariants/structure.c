/* The rules of structured control flow, for the blocks that can be reached. */
#include "spirv/invariants/invariants.h"
#include "spirv/ir/cfg.h"

static _Noreturn void reject(const Block *block, const char *problem)
{
    ir_reject(block->function->module, terminator(block), "bad-structure", "%s", problem);
}

/* Blocks that cannot be reached are about to go, so they count for nothing. */
static bool is_merge_block(const Block *block)
{
    return block->merge_of && block->merge_of->reachable;
}

/* The loop, other than the block's own, whose continue target it is. */
static const Block *continued_loop(const Block *block)
{
    const Block *loop = block->continue_of;
    return loop && loop->reachable && loop != block ? loop : NULL;
}

static void check_header(const Block *header)
{
    uint32_t op = terminator(header)->op;
    if (op != SpvOpBranchConditional && op != (is_loop_header(header) ? SpvOpBranch : SpvOpSwitch))
        reject(header, "it is the wrong kind of branch for the merge instruction before it");
    if (!header->function->module->structured)
        return;
    if (header->merge && header->merge->reachable && !dominates(header, header->merge))
        reject(header, "its block does not dominate its merge block");
    const Block *continued = header->merge ? continued_loop(header->merge) : NULL;
    if (continued && continued != header->loop)
        reject(header, "its merge block is the continue target of a loop that it is not in");
    const Block *target = header->continue_target;
    if (target && target->reachable && !dominates(header, target))
        reject(header, "its block does not dominate its continue target");
}

static bool in_continue_construct(const Block *loop, const Block *block)
{
    return loop->continue_target && dominates(loop->continue_target, block);
}

static void check_edge(Block *from, const Block *to)
{
    Block *loop = inner_loop(from);
    if (to->index <= from->index) {
        if (to != loop || !in_continue_construct(loop, from))
            reject(from, "it branches backwards, but is not the back edge of its loop's continue construct");
        return;
    }
    Block *inside = inner_construct(from);
    if (inside && to == inside->merge)
        return;
    if (loop && (to == loop->merge || to == loop->continue_target))
        return;
    Block *breakable = inner_breakable(from);
    if (breakable && to == breakable->merge)
        return;
    if (to->construct != inside || is_merge_block(to) || continued_loop(to))
        reject(from, "it leaves or enters a construct other than by its merge block, a break or a continue");
}

static bool is_known_ground(const Block *block)
{
    if (is_merge_block(block) || continued_loop(block))
        return true;
    uint32_t ways_in = 0;
    for (uint32_t i = 0; i < block->preds.count && ways_in < 2; i++)
        ways_in += predecessor(block, i)->reachable;
    return ways_in > 1;
}

/* Without a merge instruction, at most one target may be new ground. */
static void check_unmerged_branch(const Block *block)
{
    if (terminator(block)->op == SpvOpSwitch)
        reject(block, "it has no OpSelectionMerge");
    if (block->succs.count < 2 || successor(block, 0) == successor(block, 1))
        return;
    for_each_succ(succ, block) {
        if (is_known_ground(succ->block))
            return;
    }
    reject(block, "it selects between two blocks without an OpSelectionMerge");
}

static void check_back_edges(const Block *header)
{
    const Block *latch = NULL;
    for_each_pred(pred, header) {
        if (!pred->block->reachable || pred->block->index < header->index)
            continue;
        if (latch && latch != pred->block)
            reject(header, "its loop has more than one back-edge block");
        latch = pred->block;
    }
}

static uint32_t expected_successors(const Inst *branch)
{
    switch (branch->op) {
    case SpvOpBranch:
        return 1;
    case SpvOpBranchConditional:
        return 2;
    case SpvOpSwitch:
        return 1 + (branch->count - 1) / switch_literal_words(branch);
    default:
        return 0;
    }
}

void check_structure(Function *function)
{
    if (!function->blocks.count)
        return;
    const Block *entry = entry_block(function);
    if (entry->preds.count)
        ir_reject(function->module, terminator(predecessor(entry, 0)), "bad-branch-target",
                  "it branches to the function's first block");
    for_each_block(block, function) {
        const Inst *last = terminator(block);
        if (!is_erased(&block->label) && (!last || !(opcode_traits(last->op) & TRAIT_TERMINATOR)))
            ir_reject(function->module, &block->label, "bad-layout", "the block has no terminator");
    }
    cfg_analyze(function);
    for_each_block(block, function) {
        if (!block->reachable)
            continue;
        if (block->succs.count != expected_successors(terminator(block)))
            reject(block, "it has the wrong number of targets");
        if (block->merge_inst)
            check_header(block);
        if (!function->module->structured)
            continue;
        if (!block->merge_inst)
            check_unmerged_branch(block);
        else if (is_loop_header(block))
            check_back_edges(block);
        for_each_succ(succ, block)
            check_edge(block, succ->block);
    }
}
