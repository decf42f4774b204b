/* A value that was read from memory that never changes is still there after its load has gone. This finds a pointer to
 * it among those that the code has kept. */
#ifndef DEBUGINFO_READ_ONLY_H
#define DEBUGINFO_READ_ONLY_H

#include "debuginfo/places.h"

/* The access chains that lead to one place, in binary order. */
typedef struct Chains {
    const PartPlace *place;
    const Function *function;
    Insts chains;
} Chains;

typedef struct ReadOnlyMemory {
    Arena *arena;
    IdMap variables;
    PlaceFinder places;
    IdMap indexed_functions;
    VEC(Chains) chains;
    Table chains_by_place;
} ReadOnlyMemory;

void read_only_init(ReadOnlyMemory *memory, Arena *arena, Insts variables);

/* These two give a pointer that dominates `block`, though it may be anywhere in that block itself, or NULL. */

/* To the part at `path` of `value`, if that is a copy of read-only memory. */
Inst *read_only_source(ReadOnlyMemory *memory, Inst *value, IndexPath path, const Block *block);

/* To the same read-only memory as `pointer`, which is erased. */
Inst *read_only_equal_pointer(ReadOnlyMemory *memory, Inst *pointer, const Block *block);

/* Whether it shows what is at a pointer that one of those two gave. */
bool renderdoc_can_follow(const Inst *pointer);

#endif
