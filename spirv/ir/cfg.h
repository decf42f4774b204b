/* The control-flow graph: its edges, and the order, dominators and structured constructs that follow from them. */
#ifndef SPIRV_IR_CFG_H
#define SPIRV_IR_CFG_H

#include "spirv/ir/ir.h"

void cfg_add_block(Function *function, Block *block);

/* Adds an edge as the last successor of `from` and last predecessor of `to`. The caller extends the phis of `to`. */
void cfg_connect(Block *from, Block *to);

/* Points an existing successor slot at `to`. The caller extends the phis of `to`. */
void cfg_redirect(Block *from, uint32_t slot, Block *to);

/* Removes an edge. The last successor takes the freed slot. */
void cfg_disconnect(Block *from, uint32_t slot);

/* Hands all successors of `from` to `to`, which has none. Phis do not change. */
void cfg_move_successors(Block *from, Block *to);

/* `merge_inst` is NULL to make the block an ordinary one. Either target is NULL if it is unreachable. */
void cfg_set_header(Block *header, Inst *merge_inst, Block *merge, Block *continue_target);

/* Puts the blocks in structured order, drops erased ones, and fills in their analysis fields. Unreachable blocks go
 * last. In that order dominators come first, each construct is contiguous, and its merge block follows it. Does nothing
 * if no edge has changed since the last call. */
void cfg_analyze(Function *function);

/* Erases the unreachable blocks, and returns whether there were any. */
bool cfg_prune(Function *function);

/* Orders predecessors, and so phi operands, as their blocks are ordered. */
void cfg_sort_predecessors(Function *function);

/* Adds the unreachable merge blocks and continue targets that the binary form needs. */
void cfg_add_stubs(Function *function);

static inline bool dominates(const Block *a, const Block *b)
{
    return a->tree_start <= b->tree_start && b->tree_start < a->tree_end;
}

static inline bool is_loop_header(const Block *block)
{
    return block->merge_inst && block->merge_inst->op == SpvOpLoopMerge;
}

static inline bool is_switch_header(const Block *block)
{
    return block->merge_inst && terminator(block)->op == SpvOpSwitch;
}

/* Whether a branch forward to this block is a break, a continue or the end of a selection. */
static inline bool is_exit_target(const Block *block)
{
    return block->merge_of || (block->continue_of && block->continue_of != block);
}

static inline Block *successor(const Block *block, uint32_t slot)
{
    return block->succs.items[slot].block;
}

static inline Block *predecessor(const Block *block, uint32_t slot)
{
    return block->preds.items[slot].block;
}

/* The construct, loop and breakable construct that the block's terminator is in. */
static inline Block *inner_construct(Block *block)
{
    return block->merge_inst ? block : block->construct;
}

static inline Block *inner_loop(Block *block)
{
    return is_loop_header(block) ? block : block->loop;
}

static inline Block *inner_breakable(Block *block)
{
    return is_loop_header(block) || is_switch_header(block) ? block : block->breakable;
}

bool is_back_edge(const Block *header, const Block *pred);

/* The plain block through which alone the loop is entered, or NULL. */
Block *existing_preheader(const Block *header);

/* One past the index of the last block of the construct that `header` starts. */
uint32_t cfg_construct_end(const Block *header);

/* The words that one case value of this OpSwitch takes. */
uint32_t switch_literal_words(const Inst *switch_inst);

/* The successor slot that a conditional branch or switch takes when its operand has these bits. */
uint32_t cfg_taken_slot(const Inst *branch, uint64_t bits);

#endif
