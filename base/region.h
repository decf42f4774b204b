/* Blocks of memory that are freed together. */
#ifndef BASE_REGION_H
#define BASE_REGION_H

#include "base/buffer.h"

/* All zeroes is empty. Without memory each function gives NULL and `failed` stays set, so a structure can be built in
 * many steps and checked once. */
typedef struct MemoryRegion {
    Buffer blocks; /* their addresses */
    bool failed;
} MemoryRegion;

/* Takes over a block from malloc(), and returns it. NULL counts as a refusal. */
void *region_adopt(MemoryRegion *region, void *block);

/* The memory is zeroed. */
void *region_allocate(MemoryRegion *region, size_t count, size_t size);

/* With a NUL after it. What is absent stays absent. */
Span region_copy(MemoryRegion *region, Span bytes);
const char *region_copy_text(MemoryRegion *region, const char *text);

/* The copy has U+FFFD for each byte that is not part of a well-formed character. */
const char *region_copy_as_utf8(MemoryRegion *region, Span text);

/* Takes over the contents of `buffer`, and puts a NUL after them. */
Span region_take(MemoryRegion *region, Buffer *buffer);

/* Takes over the blocks of `other`, and leaves it empty. */
void region_merge(MemoryRegion *region, MemoryRegion *other);

void region_free(MemoryRegion *region);

#endif
