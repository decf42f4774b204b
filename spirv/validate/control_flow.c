/* The rules of control flow that the verifier leaves out: the order of blocks, selections, continue constructs, the
 * order of switch cases, and the constructs that only a merge instruction leads to. */
#include "spirv/cfg.h"
#include "spirv/validate/validator.h"

static void require(const Block *block, bool holds, const char *problem)
{
    if (!holds)
        ir_reject(block->function->module, terminator(block), "bad-structure", "%s", problem);
}

/* Whether some other instruction has already made a choice of going there. */
static bool is_known_exit(const Block *from, const Block *to)
{
    if (to->merge_of || to->continue_of || to->index <= from->index)
        return true;
    for_each_pred(pred, to) {
        if (pred->block != from && pred->block->succs.count > 1)
            return true;
    }
    return false;
}

static void check_selection(const Block *block)
{
    if (terminator(block)->op != SpvOpBranchConditional || block->merge_inst)
        return;
    const Block *one = successor(block, 0);
    const Block *other = successor(block, 1);
    require(block, one == other || is_known_exit(block, one) || is_known_exit(block, other),
            "it selects between two blocks without an OpSelectionMerge");
}

static bool branches_to(const Block *from, const Block *to)
{
    for_each_succ(succ, from) {
        if (succ->block == to)
            return true;
    }
    return false;
}

static void note_reached(Arena *scratch, Block *block, bool *reached, Blocks *pending)
{
    if (block && !reached[block->index]) {
        reached[block->index] = true;
        vec_push(scratch, *pending, block);
    }
}

/* By block index: whether branches and merge instructions together lead there. */
static const bool *find_structurally_reached(Arena *scratch, const Function *function)
{
    bool *reached = NEW_ARRAY(scratch, bool, function->blocks.count);
    Blocks pending = {0};
    note_reached(scratch, entry_block(function), reached, &pending);
    while (pending.count) {
        const Block *block = vec_pop(pending);
        note_reached(scratch, block->merge, reached, &pending);
        note_reached(scratch, block->continue_target, reached, &pending);
        for_each_succ(succ, block)
            note_reached(scratch, succ->block, reached, &pending);
    }
    return reached;
}

/* `reached` is NULL until some loop needs it, which few do. */
static void check_loop(const Validator *v, const Block *header, const bool **reached)
{
    bool has_back_edge = false;
    for_each_pred(pred, header) {
        const Block *from = pred->block;
        if (!from->reachable && !*reached)
            *reached = find_structurally_reached(v->scratch, header->function);
        has_back_edge |= from->reachable ? dominates(header, from) : (*reached)[from->index];
    }
    require(header, has_back_edge, "its loop has no back edge");
}

static void check_continue_block(const Block *block)
{
    const Block *loop = block->loop;
    if (!loop || loop->continue_target == loop || !loop->continue_target->reachable ||
        !dominates(loop->continue_target, block))
        return;
    uint32_t op = terminator(block)->op;
    require(block,
            (op == SpvOpUnreachable || block->succs.count) &&
                (!branches_to(block, loop->merge) || branches_to(block, loop)),
            "it leaves a continue construct, which only the loop's back-edge block may do");
}

/* `case_of` is by block index, and all zero between calls. It holds one more than the last slot that names the block.
 */
static void check_cases(const Block *header, uint32_t *case_of)
{
    for (uint32_t slot = 0; slot < header->succs.count; slot++)
        case_of[successor(header, slot)->index] = slot + 1;
    for (uint32_t slot = 1; slot < header->succs.count; slot++) {
        const Block *target = successor(header, slot);
        if (target->merge_of || target->continue_of || target == successor(header, 0) ||
            target == successor(header, slot - 1) || !case_of[target->index])
            continue;
        const Block *falls_in = NULL;
        for_each_pred(pred, target) {
            if (pred->block != header && pred->block->reachable && !dominates(target, pred->block))
                falls_in = pred->block;
        }
        /* The default may stand anywhere in the order. */
        require(header,
                !falls_in || dominates(successor(header, 0), falls_in) ||
                    dominates(successor(header, slot - 1), falls_in) || case_of[target->index] != slot + 1,
                "a case falls through to one that does not follow it in the list of targets");
    }
    for_each_succ(succ, header)
        case_of[succ->block->index] = 0;
}

/* A merge block or continue target that no branch reaches still belongs to its construct, and so do the blocks that
 * follow it. Such a block has no way into the middle of a construct that can be reached. */
static void check_unreached_part(const Validator *v, const Function *function)
{
    bool *seen = NEW_ARRAY(v->scratch, bool, function->blocks.count);
    Blocks pending = {0};
    for_each_block(block, function) {
        const Block *header = block->merge_of ? block->merge_of : block->continue_of;
        if (!block->reachable && header && header->reachable) {
            seen[block->index] = true;
            vec_push(v->scratch, pending, block);
        }
    }
    while (pending.count) {
        const Block *block = vec_pop(pending);
        check_selection(block);
        require(block, terminator(block)->op != SpvOpSwitch || block->merge_inst, "it has no OpSelectionMerge");
        for_each_succ(succ, block) {
            Block *to = succ->block;
            if (to->reachable) {
                require(block, to->merge_of || to->continue_of || to->merge_inst || to->idom->succs.count > 1,
                        "it enters a construct other than by its header");
            } else if (!seen[to->index]) {
                seen[to->index] = true;
                vec_push(v->scratch, pending, to);
            }
        }
    }
}

void check_control_flow(const Validator *v, const Function *function)
{
    bool structured = declares(v, SpvCapabilityShader);
    uint32_t *case_of = NULL;
    const bool *reached = NULL;
    for_each_block(block, function) {
        if (!block->reachable) {
            if (structured)
                check_unreached_part(v, function);
            return;
        }
        REQUIRE(v, &block->label, !block->idom || block->idom->label.word_offset < block->label.word_offset,
                "bad-layout", "the block comes before the one at word %u, which dominates it",
                block->idom->label.word_offset);
        if (!structured)
            continue;
        check_selection(block);
        if (block->in_continue)
            check_continue_block(block);
        if (is_loop_header(block)) {
            check_loop(v, block, &reached);
        } else if (is_switch_header(block)) {
            case_of = case_of ? case_of : NEW_ARRAY(v->scratch, uint32_t, function->blocks.count);
            check_cases(block, case_of);
        }
    }
}
