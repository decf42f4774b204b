/* The source's own words for things in the module. For messages only: no decision about code may rest on them. */
#ifndef DEBUGINFO_QUERY_SOURCE_NAMES_H
#define DEBUGINFO_QUERY_SOURCE_NAMES_H

#include "debuginfo/debuginfo.h"

/* Holds indexes that are built when first needed, so the module must not change while one is in use. Set `info` and
 * zero the rest. Every text that it gives lasts for the job. */
typedef struct Describer {
    DebugInfo *info;
    bool knows_variables;
    IdMap variable_names;
    IdMap source_texts; /* by the OpString that names the file */
} Describer;

/* The name of the source variable that `inst` is or holds, else its OpName, else NULL. A function's name comes without
 * its mangling. */
const char *describe_name(Describer *describer, const Inst *inst);

/* That name in backquotes, or else the opcode and the id in the input, as in "OpVariable %12". */
const char *describe(Describer *describer, const Inst *inst);

/* The members that an access chain selects, as in "lights[].count". NULL if it selects none that has a name. */
const char *describe_members(Describer *describer, const Inst *chain);

/* Where `inst` stands in the source. For a global variable, that is its declaration, which takes a search. */
LocationId describe_location(Describer *describer, const Inst *inst);

/* The text of the location's line, or NULL if the module does not embed it. */
const char *describe_source_line(Describer *describer, LocationId location);

#endif
