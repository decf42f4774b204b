/* Rewrites of structured control flow that several passes need. */
#ifndef OPT_TRANSFORMS_STRUCTURE_H
#define OPT_TRANSFORMS_STRUCTURE_H

#include "opt/context/pass.h"

/* Whether the function has several returns, or one inside a construct. */
bool has_early_return(Function *function);

/* False if merging the returns would need a phi of a type that the module may not have one of. */
bool can_merge_returns(Function *function);

/* Gives the function a single return, outside every construct, unless it has none. */
void merge_returns(Pass *pass, Function *function);

/* Whether the block ends in a conditional branch that has no merge instruction, and yet is no break or continue. That
 * is valid where it falls through to the next case of a switch, and where its two targets are one. */
bool is_unmerged_choice(const Block *block);

/* Makes the block always take the edge in `slot`, and returns true, unless that would break the structure. Call
 * dissolve_constructs() when all are folded. */
bool fold_branch(Pass *pass, Block *block, uint32_t slot);

bool has_call(const Block *block);

/* Whether the `if` can stretch over the rest of the construct around it, because only one of its paths goes on. */
bool can_stretch(const Block *selection);

/* Removes a construct that neither selects nor repeats, by stretching each `if` that holds one of its breaks. Returns
 * false if one cannot stretch, or code might nest too deep. The last analysis must still be right about the construct.
 */
bool nest_breaks(Pass *pass, Block *header);

/* Prunes the function, and removes the selections that no longer select and the loops that no longer repeat, where
 * their breaks allow. Returns whether there were any. */
bool dissolve_constructs(Pass *pass, Function *function);

/* Joins each block to a sole successor that has no other predecessor. Returns whether there were any. */
bool merge_block_chains(Pass *pass, Function *function);

#endif
