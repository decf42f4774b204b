/* Edits of a branch that keep every path through the function. */
#ifndef OPT_EDIT_BRANCH_H
#define OPT_EDIT_BRANCH_H

#include "opt/pass.h"

/* Swaps the targets of a conditional branch, which then tests `opposite`. Dominance does not change, but the order of
 * the blocks may at the next analysis. */
void edit_invert_branch(Pass *pass, Inst *branch, Inst *opposite);

#endif
