/* Where the source declares what the code keeps in memory. For messages only, like describe.h. */
#ifndef DEBUGINFO_DECLARATIONS_H
#define DEBUGINFO_DECLARATIONS_H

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

/* After lowering: the local variables that the input describes, and that show a value nowhere. */
Declarations debug_unshown_variables(DebugInfo *info);

#endif
