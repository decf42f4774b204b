/* What a module's code amounts to in the source's terms: by line, by inlined call and by variable. */
#ifndef DEBUGINFO_QUERY_CENSUS_H
#define DEBUGINFO_QUERY_CENSUS_H

#include "spirv/job/arena.h"

struct DebugInfo;

#define NO_CALLER UINT32_MAX

typedef struct LineCount {
    uint32_t line;
    uint32_t instructions;
} LineCount;

typedef struct CensusFile {
    const char *name;
    VEC(const char *) text; /* by line, from 1; NULL for a line that is too long. Empty if the source is not embedded */
    VEC(LineCount) counts;  /* of the lines that have code, in no order */
} CensusFile;

/* A function of the module, or one inlined copy of a source function. */
typedef struct CensusCall {
    uint32_t caller;      /* an earlier call's index, or NO_CALLER */
    const char *function; /* NULL if unknown, like `file` */
    const char *file;     /* where it was called from */
    uint32_t line;
    uint32_t instructions; /* less those of the copies inside it */
} CensusCall;

/* A line can have both: at different instructions, or for different parts of the variable. */
enum {
    LINE_SHOWS_VALUE = 1 << 0,
    LINE_LACKS_VALUE = 1 << 1,
};

typedef struct CensusVariable {
    const char *name;
    const char *function;
    const char *file;
    uint32_t line;
    bool has_value;     /* anywhere */
    VEC(uint8_t) lines; /* from `line` on; 0 where no code has it in scope */
} CensusVariable;

typedef struct Census {
    VEC(CensusFile) files;
    VEC(CensusCall) calls;
    VEC(CensusVariable) variables;
    bool variables_are_cut; /* the module was too large to follow each variable over each line */
    uint32_t *opcodes;      /* instructions, by opcode up to OPCODE_LIMIT */
} Census;

/* `info` is of a module that has just been read. The result lasts for its job. */
Census debug_census(struct DebugInfo *info);

#endif
