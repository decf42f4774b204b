/* Block order, dominators (Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm") and construct nesting. */
#include "spirv/ir/cfg.h"

#define UNSEEN UINT32_MAX

static void mark_reachable(Function *function, Block **stack)
{
    uint32_t depth = 0;
    stack[depth++] = entry_block(function);
    entry_block(function)->reachable = true;
    while (depth) {
        Block *block = stack[--depth];
        for_each_succ(succ, block) {
            if (!succ->block->reachable) {
                succ->block->reachable = true;
                stack[depth++] = succ->block;
            }
        }
    }
}

/* What the search visits first ends up last, so it takes the merge block, the continue target, and then the successors
 * backwards. A switch's default goes after its cases. */
static Block *nth_to_visit(const Block *block, uint32_t n, bool structured)
{
    if (n < 2)
        return !structured ? NULL : n == 0 ? block->merge : block->continue_target;
    uint32_t slot = block->succs.count + 1 - n;
    if (terminator(block)->op == SpvOpSwitch)
        slot = (slot + 1) % block->succs.count;
    return successor(block, slot);
}

/* Returns the number of reachable blocks. */
static uint32_t order_blocks(Function *function)
{
    Arena *scratch = function->module->scratch;
    uint32_t count = 0;
    for_each_block(block, function) {
        if (is_erased(&block->label))
            continue;
        function->blocks.items[count++] = block;
        block->index = UNSEEN;
        block->reachable = block->in_continue = false;
        block->idom = block->construct = block->loop = block->breakable = NULL;
        block->tree_start = UNSEEN;
        block->tree_end = 0;
    }
    Block **stack = arena_alloc_raw(scratch, count * sizeof(Block *));
    Block **finished = arena_alloc_raw(scratch, count * sizeof(Block *));
    mark_reachable(function, stack);

    /* While a block is on the stack, its index counts the targets that it has tried. */
    uint32_t depth = 0;
    uint32_t reached = 0;
    stack[depth++] = entry_block(function);
    entry_block(function)->index = 0;
    while (depth) {
        Block *block = stack[depth - 1];
        if (block->index == block->succs.count + 2) {
            finished[reached++] = stack[--depth];
            continue;
        }
        Block *next = nth_to_visit(block, block->index++, function->module->structured);
        if (next && next->reachable && next->index == UNSEEN) {
            next->index = 0;
            stack[depth++] = next;
        }
    }

    /* A fresh array leaves loops over the old one undisturbed. */
    Block **ordered = arena_alloc_raw(function->module->arena, count * sizeof(Block *));
    for (uint32_t i = 0; i < reached; i++)
        ordered[i] = finished[reached - 1 - i];
    for (uint32_t i = 0, at = reached; i < count; i++) {
        if (!function->blocks.items[i]->reachable)
            ordered[at++] = function->blocks.items[i];
    }
    for (uint32_t i = 0; i < count; i++)
        ordered[i]->index = i;
    function->blocks.items = ordered;
    function->blocks.count = function->blocks.capacity = count;
    return reached;
}

/* The common dominator of the predecessors that have one so far. Blocks that were climbed once for this block are not
 * climbed again, or a long run of `if (c) break;` would be quadratic. */
static Block *meet_predecessors(const Block *block, uint32_t *climbed, uint32_t stamp)
{
    Block *common = NULL;
    for_each_pred(pred, block) {
        Block *other = pred->block;
        if (!other->idom)
            continue;
        if (!common)
            common = other;
        while (other != common && climbed[other->index] != stamp) {
            Block **deeper = other->index > common->index ? &other : &common;
            climbed[(*deeper)->index] = stamp;
            *deeper = (*deeper)->idom;
        }
    }
    return common;
}

static void number_dominator_tree(Function *function, uint32_t reached)
{
    Block **blocks = function->blocks.items;
    uint32_t *size = NEW_ARRAY(function->module->scratch, uint32_t, reached);
    for (uint32_t i = reached; i-- > 1;)
        size[blocks[i]->idom->index] += ++size[i];
    /* Each block's end moves forward as its children take their ranges. */
    blocks[0]->tree_start = 0;
    blocks[0]->tree_end = 1;
    for (uint32_t i = 1; i < reached; i++) {
        Block *block = blocks[i];
        block->tree_start = block->idom->tree_end;
        block->tree_end = block->tree_start + 1;
        block->idom->tree_end += size[i];
    }
}

static bool is_reducible(const Function *function, uint32_t reached)
{
    for (uint32_t i = 0; i < reached; i++) {
        const Block *block = function->blocks.items[i];
        for_each_succ(succ, block) {
            if (succ->block->index <= i && !dominates(succ->block, block))
                return false;
        }
    }
    return true;
}

/* Returns whether any block's dominator changed. */
static bool refine_dominators(Function *function, uint32_t reached)
{
    Block **blocks = function->blocks.items;
    uint32_t *climbed = NEW_ARRAY(function->module->scratch, uint32_t, reached);
    bool changed = false;
    blocks[0]->idom = blocks[0];
    for (uint32_t i = 1; i < reached; i++) {
        Block *idom = meet_predecessors(blocks[i], climbed, i);
        /* Only a merge instruction that lies can put a block before all of its predecessors. check_structure() will
         * object, and until then the tree just has to be a tree. */
        if (!idom || idom->index >= i)
            idom = blocks[0];
        changed |= idom != blocks[i]->idom;
        blocks[i]->idom = idom;
    }
    blocks[0]->idom = NULL;
    return changed;
}

/* The first round sees no back edge. If each goes to a dominator, none can change anything, and climbing from them
 * would be quadratic in the nesting of loops. */
static void find_dominators(Function *function, uint32_t reached)
{
    refine_dominators(function, reached);
    number_dominator_tree(function, reached);
    if (is_reducible(function, reached))
        return;
    for (bool changed = true; changed;) {
        ArenaMark mark = arena_mark(function->module->scratch);
        changed = refine_dominators(function, reached);
        arena_rewind(function->module->scratch, mark);
    }
    number_dominator_tree(function, reached);
}

static void place(Block *block, Block *inside, bool in_continue, bool *placed)
{
    if (!block || !block->reachable || placed[block->index])
        return;
    placed[block->index] = true;
    block->construct = inside;
    block->loop = inside ? inner_loop(inside) : NULL;
    block->breakable = inside ? inner_breakable(inside) : NULL;
    block->in_continue = in_continue;
}

/* A header claims its merge block and continue target before any branch to them is seen, so every other edge leads to a
 * block of the construct that the edge starts in. */
static void nest_constructs(Function *function, uint32_t reached)
{
    bool *placed = NEW_ARRAY(function->module->scratch, bool, reached);
    placed[0] = true;
    for (uint32_t i = 0; i < reached; i++) {
        Block *block = function->blocks.items[i];
        placed[i] = true;
        place(block->merge, block->construct, block->in_continue, placed);
        place(block->continue_target, block, true, placed);
        bool in_continue = block->in_continue || block->continue_target == block;
        for_each_succ(succ, block)
            place(succ->block, inner_construct(block), in_continue, placed);
    }
}

void cfg_analyze(Function *function)
{
    if (function->analyzed || !function->blocks.count)
        return;
    Arena *scratch = function->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    uint32_t reached = order_blocks(function);
    find_dominators(function, reached);
    if (function->module->structured)
        nest_constructs(function, reached);
    arena_rewind(scratch, mark);
    function->analyzed = true;
}

uint32_t cfg_construct_end(const Block *header)
{
    if (header->merge)
        return header->merge->index;
    const Blocks *blocks = &header->function->blocks;
    uint32_t end = header->index + 1;
    while (end < blocks->count && blocks->items[end]->construct &&
           blocks->items[end]->construct->index >= header->index)
        end++;
    return end;
}
