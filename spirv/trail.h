/* Lets a walk along a list fetch the instructions that it will come to.
 *
 * Once passes have erased and inserted, neighbours in a list lie far apart, and in a module that outgrows the cache
 * each step waits for memory. The trail is an array of the code's addresses in block order, and each instruction knows
 * its place there (the jump pointers of Luk and Mowry, "Compiler-Based Prefetching for Recursive Data Structures"). It
 * is only a hint: edits do not keep it up, and nothing is ever read through it. */
#ifndef SPIRV_TRAIL_H
#define SPIRV_TRAIL_H

#include "spirv/arena.h"

enum {
    CACHE_LINE = 64,
    TRAIL_STRIDE = 3 * CACHE_LINE, /* the bytes fetched at each address: an instruction and its first operands */
    TRAIL_LEAD = 8,                /* how many places ahead a walk fetches */
};

typedef struct Trail {
    VEC(const void *) places;
    uint32_t erased; /* how many instructions had been erased when it was laid */
} Trail;

struct Module;

/* Lays the trail anew, if the module is large and much of it has changed. */
void trail_refresh(struct Module *module);

/* Returns true, to fit in a loop's condition. */
static inline bool trail_fetch(const void *const *place, int lead)
{
#ifdef __GNUC__
    if (place) {
        const char *ahead = place[lead];
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + CACHE_LINE);
        __builtin_prefetch(ahead + TRAIL_STRIDE - CACHE_LINE);
    }
#else
    (void)place;
    (void)lead;
#endif
    return true;
}

#endif
