/* What a module's code amounts to in the source's terms: its files, its costs, and where each variable shows. */
#ifndef DEBUGINFO_QUERY_CENSUS_H
#define DEBUGINFO_QUERY_CENSUS_H

#include "spirv/job/arena.h"
#include "spirv/job/costs.h"

struct DebugInfo;

typedef struct CensusFile {
    const char *name;
    VEC(const char *) text; /* by line, from 1; NULL for a line that is too long. Empty if the source is not embedded */
} CensusFile;

/* A line can have both: at different instructions, or for different parts of the variable. */
enum {
    LINE_SHOWS_VALUE = 1 << 0,
    LINE_LACKS_VALUE = 1 << 1,
};

typedef struct CensusVariable {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line; /* of its declaration, or for a global that of the function */
    bool is_global;
    bool has_value;     /* anywhere */
    VEC(uint8_t) lines; /* from `line` on; 0 where no code has it in scope */
} CensusVariable;

typedef struct Census {
    VEC(CensusFile) files; /* those that have code */
    Costs costs;
    VEC(CensusVariable) variables;
    bool variables_are_cut; /* the module was too large to follow each variable over each line */
    uint32_t *opcodes;      /* instructions, by opcode up to OPCODE_LIMIT */
} Census;

/* `info` is of a module that has just been read. The result lasts for its job. */
Census debug_census(struct DebugInfo *info);

#endif
