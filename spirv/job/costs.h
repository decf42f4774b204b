/* What a module's instructions come to in the source's terms. */
#ifndef SPIRV_JOB_COSTS_H
#define SPIRV_JOB_COSTS_H

#include <stdint.h>

#define NO_CALLER UINT32_MAX

/* All zeroes is unknown. */
typedef struct SourceLine {
    uint32_t file; /* an index into Costs.files */
    uint32_t line;
} SourceLine;

typedef struct LineCost {
    SourceLine place;
    uint32_t instructions;
    uint32_t hoisted; /* those of them that were moved out of a loop or a branch */
} LineCost;

/* A function of the module, or one inlined copy of a source function. */
typedef struct CallCost {
    uint32_t caller;      /* an earlier call's index, or NO_CALLER */
    const char *function; /* NULL if unknown */
    SourceLine definition;
    SourceLine call;
    uint32_t instructions; /* less those of the copies inside it */
} CallCost;

/* Each instruction is in one call. It is on one line too, unless its function has none. */
typedef struct Costs {
    const char *const *files;
    const LineCost *lines; /* those that have code, in no order */
    const CallCost *calls;
    const LineCost *misses; /* by the line of their remarks, the code that missed optimizations concern */
    uint32_t file_count;
    uint32_t line_count;
    uint32_t call_count;
    uint32_t miss_count;
} Costs;

#endif
