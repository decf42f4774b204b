/* Reaching definitions for one variable at a time, without a table of blocks by variables.
 *
 * Given the blocks that define the variable, this finds the joins where different definitions meet (their iterated
 * dominance frontier, after Cytron et al.), and answers "which of these blocks most closely dominates that one?" by
 * binary search. A variable costs time in proportion to its definitions and joins, whatever the size of the function.
 * SSA construction and the lowering of debug info are both built on it. */
#ifndef SPIRV_IR_REACHING_H
#define SPIRV_IR_REACHING_H

#include "spirv/ir/ir.h"

/* A block that defines the variable, is a join, or both. The values are the caller's. */
typedef struct Reach {
    Block *block;
    bool is_join;
    void *at_entry; /* of a join */
    void *at_exit;  /* the block's last definition, or NULL if it has none */
} Reach;

typedef struct ReachSegment {
    uint32_t tree_start;
    Reach *reach;
} ReachSegment;

typedef struct Reaching {
    Arena *arena;
    const Function *function;
    Blocks *frontiers;  /* by block index */
    uint32_t *reach_of; /* by block index: one more than its place in `reaches`, or 0 */
    VEC(Reach) reaches;
    VEC(ReachSegment) segments;
    uint64_t **sorted_preds; /* by block index: tree_start and slot, for the joins that have been sampled */
    Blocks sample;
} Reaching;

/* The function must be analyzed, and its edges must not change while this is in use. */
void reaching_init(Reaching *reaching, Arena *arena, const Function *function);

/* For each variable: reset, define in program order, solve, and then ask. */
void reaching_reset(Reaching *reaching);
void reaching_define(Reaching *reaching, Block *block, void *value);
void reaching_solve(Reaching *reaching);

/* The same, but only blocks with an index in [start, end) become joins, and the search stops at the others.
 * Returns how many did. With none, or once there are more than `most`, it stops and leaves the questions below without
 * answers. */
uint32_t reaching_solve_within(Reaching *reaching, uint32_t start, uint32_t end, uint64_t most);

/* The closest definition or join at the end of `block`, or NULL if there is none. */
Reach *reaching_at_exit(const Reaching *reaching, const Block *block);

/* The same at the start of `block`. If the result is `block` itself, it counts as a join only. */
Reach *reaching_at_entry(const Reaching *reaching, const Block *block);

/* Some reachable predecessors of `join`, which between them have every answer of reaching_at_exit() that any has. So
 * a variable with few definitions costs little even where thousands of edges meet. Valid until the next call. */
Blocks reaching_sample_predecessors(Reaching *reaching, const Block *join);

#endif
