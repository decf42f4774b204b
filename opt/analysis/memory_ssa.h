/* Links each load and store to the last write that may bear on it, as if memory were in SSA form (Novillo, "Memory
 * SSA"). Each region has a chain of its own, and so has each exposure, so that a barrier is one link however many
 * variables it disturbs. */
#ifndef OPT_ANALYSIS_MEMORY_SSA_H
#define OPT_ANALYSIS_MEMORY_SSA_H

#include "opt/analysis/alias.h"
#include "spirv/ir/reaching.h"

/* A load, a write, or a place where different writes meet, which has no instruction. */
typedef struct Access {
    Inst *inst;
    struct Access *previous;    /* the last write to the region */
    struct Access *disturbance; /* the last instruction that the memory is exposed to */
    uint32_t number;            /* unique, and rising within a block */
    uint32_t unnamed_reads;     /* how many instructions before this one read memory other than by a load */
    bool is_plain;              /* a load or store that may be removed, and whose value may be reused */
    bool is_read;               /* for the user: a load that stays comes after this write */
} Access;

typedef VEC(Access *) Accesses;

typedef struct MemorySsa {
    Aliases *aliases;
    IdMap accesses;       /* by instruction */
    VEC(Accesses) chains; /* by exposure, and then by region */
    Words chains_in_use;
    uint32_t access_count;
    Reaching reaching;
} MemorySsa;

/* The function must be analyzed. One MemorySsa serves each function in turn. */
void memory_ssa_build(MemorySsa *ssa, Function *function);

/* NULL for a load of read-only memory. */
static inline Access *access_of(const MemorySsa *ssa, const Inst *inst)
{
    return map_get(&ssa->accesses, inst);
}

#endif
