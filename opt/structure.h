/* Rewrites of structured control flow that several passes need. */
#ifndef OPT_STRUCTURE_H
#define OPT_STRUCTURE_H

#include "opt/pass.h"

/* Gives the function a single return, outside every construct, unless it has none. */
void merge_returns(Pass *pass, Function *function);

/* Makes the block always take the edge in `slot`, and returns true, unless that would break its loop's structure. Call
 * dissolve_constructs() when all are folded. */
bool fold_branch(Pass *pass, Block *block, uint32_t slot);

/* Prunes the function, and removes the selections that no longer select and the loops that no longer repeat, where
 * their breaks allow. Returns whether there were any. */
bool dissolve_constructs(Pass *pass, Function *function);

/* Joins each block to a sole successor that has no other predecessor. Returns whether there were any. */
bool merge_block_chains(Pass *pass, Function *function);

#endif
