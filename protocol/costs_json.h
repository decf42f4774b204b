/* The JSON form of a module's costs, which docs/reference/protocol.md gives. */
#ifndef PROTOCOL_COSTS_JSON_H
#define PROTOCOL_COSTS_JSON_H

#include "base/buffer.h"
#include "base/region.h"
#include "spirv/job/costs.h"

void json_write_costs(Buffer *out, const char *name, const Costs *costs);

/* Every index in the result is in range, whatever the object holds. */
Costs json_read_costs(Span object, MemoryRegion *memory);

#endif
