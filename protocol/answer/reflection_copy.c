#include "protocol/answer/reflection_copy.h"

static void *copy_array(MemoryRegion *memory, const void *items, size_t count, size_t size)
{
    return count ? (void *)region_copy(memory, (Span){items, count * size}).data : NULL;
}

static ReflectedItems copy_items(MemoryRegion *memory, ReflectedItems given)
{
    ReflectedItem *items = copy_array(memory, given.items, given.count, sizeof *items);
    for (uint32_t i = 0; items && i < given.count; i++) {
        ReflectedItem *item = &items[i];
        item->name = region_copy_text(memory, item->name);
        item->instance_name = region_copy_text(memory, item->instance_name);
        item->type.name = region_copy_text(memory, item->type.name);
        item->descriptor_type = region_copy_text(memory, item->descriptor_type);
        item->format = region_copy_text(memory, item->format);
        item->entry_points = copy_array(memory, item->entry_points, item->entry_point_count, sizeof(uint32_t));
    }
    return (ReflectedItems){items, given.count};
}

const Reflection *reflection_copy(MemoryRegion *memory, const Reflection *reflection)
{
    Reflection *copy = copy_array(memory, reflection, 1, sizeof *copy);
    if (!copy)
        return NULL;
    ReflectedEntryPoint *entries = copy_array(memory, copy->entry_points, copy->entry_point_count, sizeof *entries);
    for (uint32_t i = 0; entries && i < copy->entry_point_count; i++) {
        entries[i].name = region_copy_text(memory, entries[i].name);
        entries[i].stage = region_copy_text(memory, entries[i].stage);
    }
    ReflectedType *types = copy_array(memory, copy->types, copy->type_count, sizeof *types);
    for (uint32_t i = 0; types && i < copy->type_count; i++) {
        types[i].name = region_copy_text(memory, types[i].name);
        types[i].aliased.name = region_copy_text(memory, types[i].aliased.name);
        types[i].members = copy_items(memory, types[i].members);
    }
    copy->entry_points = entries;
    copy->types = types;
    copy->items = copy_items(memory, copy->items);
    return copy;
}
