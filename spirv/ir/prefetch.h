/* Lets a walk along a list fetch the instructions that it will come to.
 *
 * Once passes have erased and inserted, neighbours in a list lie far apart, and in a module that outgrows the cache
 * each step waits for memory. The jump table is an array of the code's addresses in block order, and each instruction
 * knows its place there (the jump pointers of Luk and Mowry, "Compiler-Based Prefetching for Recursive Data
 * Structures"). It is only a hint: edits do not keep it up, and nothing is ever read through it. */
#ifndef SPIRV_IR_PREFETCH_H
#define SPIRV_IR_PREFETCH_H

#include "spirv/job/arena.h"

enum {
    CACHE_LINE = 64,
    PREFETCH_SIZE = 3 * CACHE_LINE, /* the bytes fetched at each address: an instruction and its first operands */
    PREFETCH_DISTANCE = 8,          /* how many places ahead a walk fetches */
};

typedef struct JumpTable {
    VEC(const void *) places;
    uint32_t erased; /* how many instructions had been erased when it was filled */
} JumpTable;

struct Module;

/* Fills the jump table anew, if the module is large and much of it has changed. */
void prefetch_refresh(struct Module *module);

/* Returns true, to fit in a loop's condition. */
static inline bool prefetch_ahead(const void *const *place, int lead)
{
#ifdef __GNUC__
    if (place) {
        const char *ahead = place[lead];
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + CACHE_LINE);
        __builtin_prefetch(ahead + PREFETCH_SIZE - CACHE_LINE);
    }
#else
    (void)place;
    (void)lead;
#endif
    return true;
}

#endif
