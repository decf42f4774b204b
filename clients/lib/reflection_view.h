/* The public form of a reflection. */
#ifndef CLIENTS_LIB_REFLECTION_VIEW_H
#define CLIENTS_LIB_REFLECTION_VIEW_H

#include "base/region.h"
#include "clients/lib/spvopt.h"
#include "opt/reflection/reflection.h"

typedef struct VariableView {
    spvopt_variable shown; /* first, so that it leads to the rest */
    const struct VariableView *members;
    size_t member_count;
} VariableView;

/* In the order of the reflection's items and entry points. */
typedef struct ReflectionView {
    const VariableView *variables;
    const spvopt_entry_point *entry_points;
} ReflectionView;

/* It points into the reflection, which may be NULL, and is whole only if `memory` has not failed. */
ReflectionView view_of_reflection(MemoryRegion *memory, const Reflection *reflection);

#endif
