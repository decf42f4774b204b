/* Where the components of a vector come from, and the cheapest way to put such components together. */
#ifndef OPT_RULES_LANES_H
#define OPT_RULES_LANES_H

#include "opt/rules/numbers.h"
#include "opt/rules/rule.h"

/* One component. It is known as a scalar, as a place in a vector, or as both. An undefined one is neither. */
typedef struct Lane {
    Inst *scalar;
    Inst *vector;
    uint32_t index;
} Lane;

/* Follows one component of a scalar or vector of a number type back through the instructions that only move it. If
 * `through` is not NULL, it passes only those. */
Lane trace_lane(Module *module, Inst *value, uint32_t index, const SmallSet *through);

/* The scalar in every component of a vector, or NULL. */
Inst *splat_scalar(Module *module, Inst *vector);

typedef enum Assembly {
    ASSEMBLE_CONSTANT,
    ASSEMBLE_CONSTRUCT, /* from scalars, whole vectors, and shuffles of the runs between them */
    ASSEMBLE_SHUFFLE,   /* from a vector or a shuffle of two, and an insert for each component that they lack */
} Assembly;

typedef struct AssemblyPlan {
    Assembly assembly;
    bool keeps_scalars;      /* whether a component that exists as a scalar is used as one */
    bool shuffles_constants; /* whether the constants are gathered in a vector */
} AssemblyPlan;

/* A way to make a vector. */
typedef struct VectorRecipe {
    AssemblyPlan plan;
    Inst *type;
    Lane lanes[MOST_LANES];
    uint32_t cost; /* the instructions that it makes */
    SmallSet kept; /* the values that they use */
} VectorRecipe;

/* Chooses how to make the recipe's lanes, so that replacing `root` saves most. Returns the instructions saved, which is
 * negative if they would be more. */
int choose_assembly(Simplifier *simplifier, VectorRecipe *recipe, const Inst *root);

/* Makes the vector just before `position`, or if `replaces` is true, in its place. */
Inst *assemble(Simplifier *simplifier, VectorRecipe *recipe, Inst *position, bool replaces);

#endif
