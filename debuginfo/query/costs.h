/* Charges each instruction to the source line and the inlined call that it came from. */
#ifndef DEBUGINFO_QUERY_COSTS_H
#define DEBUGINFO_QUERY_COSTS_H

#include "debuginfo/debuginfo.h"
#include "spirv/job/costs.h"

typedef struct Miss {
    LocationId location;
    uint32_t instructions;
} Miss;

typedef VEC(Miss) Misses;

/* The module has just been read or written. `misses` are only added up by line. The result lasts for its job. */
Costs debug_costs(DebugInfo *info, Misses misses);

#endif
