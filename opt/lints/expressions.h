/* What an expression stands for, in code whose variables are still in memory. */
#ifndef OPT_LINTS_EXPRESSIONS_H
#define OPT_LINTS_EXPRESSIONS_H

#include "opt/lints/linter.h"

/* Looks through copies, and through variables that are assigned once. */
Inst *source_of(const Linter *linter, Inst *value);

/* Whether the two are computed alike from the same things. */
bool same_value(const Linter *linter, Inst *a, Inst *b);

/* Whether it is the same each time that one call of its function computes it. */
bool is_invariant(const Linter *linter, Inst *value);

/* If `value` is `counter` plus or minus something, gives that. `counter` is a phi, or a variable that is loaded. */
Inst *step_of(const Inst *value, const Inst *counter);

/* A counter is set once and then only stepped. If `value` is a phi or load of one, this gives what it was set to. */
Inst *start_of_counter(const Linter *linter, const Inst *value);

/* Whether `value`, in a loop, folds one more element of shared memory into `total` by min, max, and or or. `total` is
 * a phi, or a variable that is loaded. */
bool folds_shared_element(const Linter *linter, const Inst *value, const Inst *total);

#endif
