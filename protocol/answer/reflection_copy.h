#ifndef PROTOCOL_ANSWER_REFLECTION_COPY_H
#define PROTOCOL_ANSWER_REFLECTION_COPY_H

#include "base/region.h"
#include "opt/reflection/reflection.h"

/* A copy that lasts as long as `memory` does. It is whole only if `memory` has not failed. */
const Reflection *reflection_copy(MemoryRegion *memory, const Reflection *reflection);

#endif
