#include "base/region.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

void *region_adopt(MemoryRegion *region, void *block)
{
    buffer_append(&region->blocks, (Span){(const char *)&block, sizeof block});
    if (block && !region->blocks.failed)
        return block;
    free(block);
    region->failed = true;
    return NULL;
}

void *region_allocate(MemoryRegion *region, size_t count, size_t size)
{
    return region_adopt(region, calloc(count ? count : 1, size));
}

Span region_copy(MemoryRegion *region, Span bytes)
{
    char *copy = bytes.data ? region_adopt(region, malloc(bytes.size + 1)) : NULL;
    if (!copy)
        return (Span){0};
    copy[bytes.size] = '\0';
    return (Span){memcpy(copy, bytes.data, bytes.size), bytes.size};
}

const char *region_copy_text(MemoryRegion *region, const char *text)
{
    return text ? region_copy(region, span_of(text)).data : NULL;
}

const char *region_copy_as_utf8(MemoryRegion *region, Span text)
{
    Buffer valid = {0};
    append_valid_utf8(&valid, text);
    return region_take(region, &valid).data;
}

Span region_take(MemoryRegion *region, Buffer *buffer)
{
    buffer_append(buffer, (Span){"", 1});
    if (buffer->failed)
        buffer_free(buffer);
    Buffer taken = buffer_take(buffer);
    return region_adopt(region, taken.data) ? (Span){taken.data, taken.size - 1} : (Span){0};
}

static void *take_last_block(MemoryRegion *region)
{
    void *block = NULL;
    region->blocks.size -= sizeof block;
    memcpy(&block, region->blocks.data + region->blocks.size, sizeof block);
    return block;
}

void region_merge(MemoryRegion *region, MemoryRegion *other)
{
    region->failed |= other->failed;
    while (other->blocks.size > 0)
        region_adopt(region, take_last_block(other));
    region_free(other);
}

void region_free(MemoryRegion *region)
{
    while (region->blocks.size > 0)
        free(take_last_block(region));
    buffer_free(&region->blocks);
    region->failed = false;
}
