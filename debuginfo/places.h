/* Where a value was taken from: a part of a larger value, or of memory that never changes. This looks through erased
 * instructions as well as live ones. */
#ifndef DEBUGINFO_PLACES_H
#define DEBUGINFO_PLACES_H

#include "debuginfo/model.h"

/* A part of `whole`. An index is a number, or the id of the value that gives it. */
typedef struct PartPlace {
    Inst *whole;
    uint32_t depth;
    uint32_t computed; /* bit i is set if index i is an id */
    uint32_t indexes[DEEPEST_PATH];
} PartPlace;

typedef struct PlaceFinder {
    Arena *arena;
    const IdMap *read_only; /* the variables in which places are wanted; NULL for places in values */
    IdMap of_constructs;    /* PartPlace */
} PlaceFinder;

bool place_add_index(PartPlace *place, uint32_t index);
bool same_place(const PartPlace *a, const PartPlace *b);

/* These return whether there is one. A composite that is put together from the first parts of a larger one gives that
 * one's place, so the caller must compare the types. */
bool place_of_value(PlaceFinder *finder, Inst *value, PartPlace *place);
bool place_of_pointer(const PlaceFinder *finder, Inst *pointer, PartPlace *place);

#endif
