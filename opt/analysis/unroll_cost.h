/* Estimates the size of a fully unrolled loop, as the passes that follow will leave it. */
#ifndef OPT_ANALYSIS_UNROLL_COST_H
#define OPT_ANALYSIS_UNROLL_COST_H

#include "opt/analysis/loops.h"

typedef struct UnrollCost {
    const Trip *trip;
    IdNumbers varies;      /* by instruction of the loop: whether its copies differ */
    IdNumbers splittables; /* by local variable */
    bool splits_variable;  /* set when an index into a local variable is seen to become a constant */
} UnrollCost;

/* The instructions of the loop as it stands, labels and merges included. Counting stops once past `limit`. */
uint32_t loop_size(const Loop *loop, uint32_t limit);

/* What remains of a block that the trip has just reached. */
uint32_t unrolled_block_cost(UnrollCost *cost, const Block *block, bool is_first_trip);

#endif
