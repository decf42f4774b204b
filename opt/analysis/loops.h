/* The loops of a structured function, and what is known to happen on each trip through one. */
#ifndef OPT_ANALYSIS_LOOPS_H
#define OPT_ANALYSIS_LOOPS_H

#include "opt/analysis/alias.h"
#include "opt/fold/float_rules.h"

/* A loop as the last analysis saw it. It stays usable while other loops are edited: newer blocks are in none. */
typedef struct Loop {
    Block *header;
    Block *latch;  /* the source of the back edge */
    Blocks blocks; /* the whole construct in order, nested loops included */
} Loop;

typedef VEC(Loop *) Loops;

/* The loops that can repeat, each after those inside it and those before it. None in an unstructured module. */
Loops find_loops(Arena *arena, Function *function);

static inline bool loop_contains(const Loop *loop, const Block *block)
{
    return block && block->reachable && block->index - loop->header->index < loop->blocks.count;
}

#define ANY_SLOT UINT32_MAX

typedef struct Visit {
    bool is_reached;
    uint32_t taken_slot; /* of a branch whose condition is known, and otherwise ANY_SLOT */
} Visit;

/* Runs a loop on the constants that it starts with, one trip at a time. Nothing is edited. */
typedef struct Trip {
    Aliases *aliases;
    FloatRules floats;
    const Loop *loop;
    IdMap constants;   /* by instruction of the loop */
    VEC(Visit) visits; /* by place in the loop's blocks */
    Insts carried;     /* by phi of the header: its constant for the next trip, or NULL */
} Trip;

Trip trip_new(Aliases *aliases);

/* Prepares the first trip, and returns whether any phi of the header starts as a constant. */
bool trip_start(Trip *trip, const Loop *loop);

/* A trip runs each of the loop's blocks in order. Returns whether this one can be reached. */
bool trip_run_block(Trip *trip, const Block *block);

/* After the last block: prepares the next trip, and returns whether there can be one. */
bool trip_advance(Trip *trip);

/* These are for what has run on this trip. */
Inst *trip_constant(const Trip *trip, Inst *value); /* NULL if unknown */
bool trip_may_take(const Trip *trip, const Block *from, uint32_t slot);
/* Whether the inner loop counts between bounds that are known on this trip, and were not before. */
bool trip_bounds_loop(const Trip *trip, const Block *inner);

static inline Visit trip_visit(const Trip *trip, const Block *block)
{
    return trip->visits.items[block->index - trip->loop->header->index];
}

#endif
