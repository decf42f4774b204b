/* A reflection as JSON, in the shape of `spirv-cross --reflect`. docs/reference/reflection.md describes it. */
#ifndef PROTOCOL_REFLECTION_JSON_H
#define PROTOCOL_REFLECTION_JSON_H

#include "opt/reflection/reflection.h"
#include "protocol/json.h"

/* `name` is as in json_writer.h. */
void json_write_reflection(Buffer *out, const char *name, const Reflection *reflection);

/* Reads checked JSON, which any version may have written, into `memory`. Gives NULL if it is no object, if it names a
 * type that it lacks, or if memory ran out. */
const Reflection *reflection_read(Span object, MemoryRegion *memory);

#endif
