/* The rules of control flow that are no invariants of the IR: the order of blocks, selections, continue constructs, the
 * order of switch cases, and the constructs that only a merge instruction leads to. */
#include "spirv/ir/cfg.h"
#include "spirv/validate/validator.h"

static void require(const Block *block, bool holds, const char *problem)
{
    if (!holds)
        ir_reject(block->function->module, terminator(block), "bad-structure", "%s", problem);
}

/* What cannot be reached is about to go, and so cannot make a branch that stays a valid one. */
static bool counts_for(const Block *block, const Block *other)
{
    return other && (other->reachable || !block->reachable);
}

static bool is_exit_for(const Block *block, const Block *target)
{
    return counts_for(block, target->merge_of) ||
           (target->continue_of != target && counts_for(block, target->continue_of));
}

/* Whether an instruction on the way here has already made a choice of going there. */
static bool is_known_exit(const Block *from, const Block *to)
{
    if (is_exit_for(from, to) || to->index <= from->index)
        return true;
    for_each_pred(pred, to) {
        const Block *other = pred->block;
        if (other != from && other->succs.count > 1 &&
            (!from->reachable || (other->reachable && dominates(other, from))))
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

/* Whether branches and merge instructions together lead from the continue target back to the header. `searched_for` is
 * by block index, and holds the header whose search last met the block. */
static bool continues_to_header(Arena *scratch, Block *header, const Block **searched_for)
{
    searched_for[header->merge->index] = header;
    Blocks pending = {0};
    vec_push(scratch, pending, header->continue_target);
    while (pending.count) {
        const Block *block = vec_pop(pending);
        if (!block || block == header || searched_for[block->index] == header)
            continue;
        if (branches_to(block, header))
            return true;
        searched_for[block->index] = header;
        vec_push(scratch, pending, block->merge);
        vec_push(scratch, pending, block->continue_target);
        for_each_succ(succ, block)
            vec_push(scratch, pending, succ->block);
    }
    return false;
}

/* `searched_for` is NULL until some loop needs it, which few do. */
static void check_loop(const Validator *v, Block *header, const Block ***searched_for)
{
    bool has_back_edge = false;
    for_each_pred(pred, header)
        has_back_edge |= pred->block->reachable && dominates(header, pred->block);
    if (!has_back_edge && !*searched_for)
        *searched_for = NEW_ARRAY(v->scratch, const Block *, header->function->blocks.count);
    require(header, has_back_edge || continues_to_header(v->scratch, header, *searched_for),
            "its loop has no back edge");
    /* The whole loop is then a continue construct, which only its back-edge block may leave. */
    if (header->continue_target == header) {
        for_each_succ(succ, header)
            require(header, succ->block == header || succ->block == header->merge,
                    "its loop has several blocks, so the header cannot be the continue target");
    }
}

static void check_continue_block(const Block *block)
{
    const char *problem = "it leaves a continue construct other than by the back edge, or a break beside that";
    require(block, block->succs.count, problem);
    const Block *loop = block->loop;
    if (!loop || !loop->continue_target->reachable || !dominates(loop->continue_target, block))
        return;
    bool closes_loop = branches_to(block, loop);
    for_each_succ(succ, block) {
        bool is_way_out = succ->block == loop || succ->block == loop->merge;
        require(block, closes_loop ? is_way_out : !is_way_out && dominates(loop->continue_target, succ->block),
                problem);
    }
}

/* `case_of` is by block index, and all zero between calls. It holds one more than the last slot that names the block.
 */
static void check_cases(const Block *header, uint32_t *case_of)
{
    for (uint32_t slot = 0; slot < header->succs.count; slot++)
        case_of[successor(header, slot)->index] = slot + 1;
    for (uint32_t slot = 1; slot < header->succs.count; slot++) {
        const Block *target = successor(header, slot);
        if (is_exit_for(header, target) || target == successor(header, 0) || target == successor(header, slot - 1) ||
            !case_of[target->index])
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
    const Block **searched_for = NULL;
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
        require(block, !block->loop || block->merge != block->loop->continue_target,
                "its merge block is the continue target of the loop around it");
        if (block->in_continue)
            check_continue_block(block);
        if (is_loop_header(block)) {
            check_loop(v, block, &searched_for);
        } else if (is_switch_header(block)) {
            case_of = case_of ? case_of : NEW_ARRAY(v->scratch, uint32_t, function->blocks.count);
            check_cases(block, case_of);
        }
    }
}
