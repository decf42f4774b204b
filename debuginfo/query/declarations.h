/* Where the source declares what the code keeps in memory. For messages only, like source_names.h. */
#ifndef DEBUGINFO_QUERY_DECLARATIONS_H
#define DEBUGINFO_QUERY_DECLARATIONS_H

#include "debuginfo/debuginfo.h"

typedef struct Declaration {
    const char *name;
    LocationId location;
    Inst *memory; /* or NULL */
} Declaration;

typedef VEC(Declaration) Declarations;

/* Before lowering, which forgets the memory of those that were removed. */
Declarations debug_global_declarations(DebugInfo *info);

/* From each OpVariable, erased or not, to the Declaration of the first source variable that lives in it. */
IdMap debug_declarations(DebugInfo *info, Declarations globals);

/* The variable that `variable` was split from, through any number of splits, or else `variable` itself. */
const Inst *debug_whole_variable(const DebugInfo *info, const Inst *variable);

typedef enum VariableFate {
    FATE_SHOWN,
    FATE_OPTIMIZED_AWAY, /* it has a value nowhere */
    FATE_ABRIDGED,       /* for its cost, it is shown only where it is assigned or used */
    FATE_DROPPED,        /* for its cost, it is not shown */
} VariableFate;

/* After lowering: the variables that met this fate. A global that became local comes once for each function. */
Declarations debug_variables_by_fate(DebugInfo *info, VariableFate fate);

#endif
