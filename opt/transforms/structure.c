#include "opt/transforms/structure.h"

#include "opt/edit/edit.h"

/* A loop may lose its back edge only if its continue construct can pass for the plain end of its body. */
static bool continue_is_plain(const Block *loop)
{
    const Block *target = loop->continue_target;
    if (target == loop)
        return true;
    if (target->preds.count != 1)
        return false;
    Block *pred = predecessor(target, 0);
    return inner_construct(pred) == loop &&
           (pred->succs.count == 1 || successor(pred, 0) == loop->merge || successor(pred, 1) == loop->merge);
}

bool is_unmerged_choice(const Block *block)
{
    return !block->merge_inst && block->succs.count == 2 && !is_exit_target(successor(block, 0)) &&
           !is_exit_target(successor(block, 1));
}

/* Such a branch does without a merge instruction only for as long as its target is a case, or the other arm. */
static bool has_conditional_fall_through(const Block *header)
{
    for_each_succ(succ, header) {
        if (is_exit_target(succ->block) || succ->block->index <= header->index)
            continue;
        for_each_pred(pred, succ->block) {
            /* Many labels may share a case, and only the first of them looks at all its predecessors. */
            if (pred->block == header && pred < &succ->block->preds.items[succ->slot])
                break;
            if (pred->block != header && is_unmerged_choice(pred->block))
                return true;
        }
    }
    return false;
}

bool fold_branch(Pass *pass, Block *block, uint32_t slot)
{
    if (pass->module->structured && has_conditional_fall_through(block))
        return false;
    Block *loop = NULL;
    for_each_succ(succ, block) {
        Block *target = succ->block;
        if (target != successor(block, slot) && is_loop_header(target) && dominates(target, block))
            loop = target;
    }
    if ((loop && pass->module->structured && !continue_is_plain(loop)) || !pass_step(pass))
        return false;
    edit_fold_branch(pass, block, slot);
    if (loop)
        edit_set_merge(pass, loop, loop->merge, NULL);
    return true;
}

static bool is_needless(const Block *header)
{
    if (is_loop_header(header))
        return !header->continue_target;
    return header->merge_inst && header->succs.count == 1;
}

/* Without its header, a construct's conditional breaks need another header to lead to the merge block: the first of
 * them, or the one `if` that holds all the nested ones. Returns false if there is no such block. */
static bool find_heir(Block *header, Block **heir)
{
    Block *first_break = NULL;
    Block *selection = NULL;
    for (uint32_t i = 0; header->merge && i < header->merge->preds.count; i++) {
        Block *pred = predecessor(header->merge, i);
        if (dominates(header->merge, pred))
            continue; /* the merge block heads a loop, and this is its back edge */
        Block *inside = inner_construct(pred);
        if (inside != header && selection && inside != selection)
            return false;
        if (inside != header)
            selection = inside;
        else if (pred->succs.count > 1 && (!first_break || pred->index < first_break->index))
            first_break = pred;
    }
    *heir = selection ? selection : first_break;
    return !selection || (selection->construct == header && can_stretch(selection) &&
                          (!first_break || first_break->index > selection->index));
}

static bool dissolve(Pass *pass, Block *header)
{
    Block *merge = header->merge;
    Block *heir = NULL;
    if (pass->module->structured && !find_heir(header, &heir))
        return nest_breaks(pass, header);
    /* A loop header that branches two ways goes on as a selection, which nested code cannot break out of. */
    if (pass->module->structured && header->succs.count > 1) {
        if (heir && heir != header && heir->merge_inst)
            return false;
        heir = header;
    }
    /* A selection that ends in a plain branch is not valid, so that one goes whatever the limit on rewrites. */
    bool is_optional = is_loop_header(header) || terminator(header)->op == SpvOpSwitch;
    if (is_optional && !pass_step(pass))
        return false;
    edit_drop_merge(pass, header);
    if (terminator(header)->op == SpvOpSwitch)
        edit_fold_branch(pass, header, 0);
    if (heir && heir->merge_inst)
        edit_set_merge(pass, heir, merge, NULL);
    else if (heir)
        edit_make_selection(pass, heir, merge);
    return true;
}

bool dissolve_constructs(Pass *pass, Function *function)
{
    edit_prune(pass, function);
    bool changed = false;
    /* Outermost first: what happens around a construct does not change how its own blocks nest. */
    for_each_block(block, function) {
        if (is_needless(block))
            changed |= dissolve(pass, block);
    }
    cfg_analyze(function);
    return changed;
}

bool has_call(const Block *block)
{
    for_each_inst(inst, block) {
        if (inst->op == SpvOpFunctionCall)
            return true;
    }
    return false;
}

static bool can_merge(const Block *block)
{
    if (terminator(block)->op != SpvOpBranch)
        return false;
    const Block *next = successor(block, 0);
    /* Code must not cross into a merge block: more invocations may reach that than reached the code. */
    if (next->preds.count != 1 || next->merge_of || is_loop_header(next))
        return false;
    if (block->merge_inst) {
        uint32_t op = terminator(next)->op;
        bool closes_loop =
            next->succs.count && (successor(next, 0) == block || successor(next, next->succs.count - 1) == block);
        bool keeps_role = !next->continue_of || (closes_loop && !block->merge_of && !block->continue_of);
        return !next->merge_inst && (op == SpvOpBranch || op == SpvOpBranchConditional) && keeps_role;
    }
    /* A call that joined a continue construct could no longer be inlined if its callee discards. */
    return !next->continue_of || (block->construct == next->continue_of && !block->merge_of && !block->continue_of &&
                                  block->preds.count == 1 && !has_call(block));
}

bool merge_block_chains(Pass *pass, Function *function)
{
    cfg_analyze(function);
    bool changed = false;
    for_each_block(block, function) {
        while (!is_erased(&block->label) && can_merge(block) && pass_step(pass)) {
            edit_merge_blocks(pass, block);
            changed = true;
        }
    }
    cfg_analyze(function);
    return changed;
}
