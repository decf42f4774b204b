/* Which code may go if nothing uses its result. A loop counts as ending, unless it has no way out or may be waiting. */
#ifndef OPT_ANALYSIS_EFFECTS_H
#define OPT_ANALYSIS_EFFECTS_H

#include "opt/context/pass.h"

/* A loop that reads coherent memory may be waiting for another invocation. */
bool may_wait(const Inst *inst);

/* Answers are kept, so this must not outlive an edit that gives a function an effect. */
typedef struct Purities {
    Arena *arena;
    IdNumbers states; /* by function */
} Purities;

/* Whether the function surely returns, and changes nothing but its own variables. */
bool is_pure_function(Purities *purities, Function *function);

#endif
