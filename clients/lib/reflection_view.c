#include "clients/lib/reflection_view.h"

#include <assert.h>
#include <string.h>

static_assert(SPVOPT_NONE == NOT_GIVEN, "attributes convert");

typedef struct Viewer {
    MemoryRegion *memory;
    const Reflection *reflection;
    VariableView **members; /* of each type. An alias has one, without a name */
} Viewer;

static void *allocate_some(MemoryRegion *memory, size_t count, size_t size)
{
    return count > 0 ? region_allocate(memory, count, size) : NULL;
}

static spvopt_variable_kind kind_of(ItemKind kind)
{
    switch (kind) {
    case ITEM_INPUT:
        return SPVOPT_INPUT;
    case ITEM_OUTPUT:
        return SPVOPT_OUTPUT;
    case ITEM_PUSH_CONSTANTS:
        return SPVOPT_PUSH_CONSTANTS;
    case ITEM_SHADER_RECORD:
        return SPVOPT_SHADER_RECORD;
    case ITEM_KERNEL_ARGUMENT:
        return SPVOPT_KERNEL_ARGUMENT;
    case ITEM_SPEC_CONSTANT:
        return SPVOPT_SPEC_CONSTANT;
    case ITEM_MEMBER:
        return SPVOPT_MEMBER;
    default:
        return SPVOPT_RESOURCE;
    }
}

static uint32_t vulkan_descriptor_type(const char *name)
{
    static const struct {
        const char *name;
        uint32_t number;
    } types[] = {
        {"sampler", 0},
        {"combined_image_sampler", 1},
        {"sampled_image", 2},
        {"storage_image", 3},
        {"uniform_texel_buffer", 4},
        {"storage_texel_buffer", 5},
        {"uniform_buffer", 6},
        {"storage_buffer", 7},
        {"input_attachment", 10},
        {"acceleration_structure", 1000150000},
    };
    for (size_t i = 0; name && i < COUNT_OF(types); i++) {
        if (strcmp(name, types[i].name) == 0)
            return types[i].number;
    }
    return SPVOPT_NONE;
}

static spvopt_size size_of(ReflectedSize size)
{
    return (spvopt_size){size.value, size.spec_id, size.is_open};
}

static double number_of(DefaultValue value)
{
    double magnitude = (double)value.magnitude;
    return value.kind == VALUE_FLOAT ? value.number : value.is_negative ? -magnitude : magnitude;
}

static size_t count_members(const ReflectedType *type)
{
    return type->is_alias ? 1 : type->members.count;
}

static VariableView view_of_item(const Viewer *viewer, const ReflectedItem *item)
{
    const TypeUse *use = &item->type;
    const ReflectedType *type = use->name ? NULL : &viewer->reflection->types[use->index];
    spvopt_dimension *dimensions = allocate_some(viewer->memory, use->dimension_count, sizeof *dimensions);
    for (uint32_t i = 0; dimensions && i < use->dimension_count; i++)
        dimensions[i] = (spvopt_dimension){size_of(use->dimensions[i].length), use->dimensions[i].stride};
    const uint32_t *attributes = item->attributes;
    spvopt_variable shown = {
        .kind = kind_of(item->kind),
        .name = item->name,
        .instance_name = item->instance_name,
        .type = type ? type->name : use->name,
        .dimensions = dimensions,
        .dimension_count = use->dimension_count,
        .set = attributes[ATTRIBUTE_SET],
        .binding = attributes[ATTRIBUTE_BINDING],
        .descriptor_type = vulkan_descriptor_type(item->descriptor_type),
        .input_attachment_index = attributes[ATTRIBUTE_ATTACHMENT_INDEX],
        .format = item->format,
        .location = attributes[ATTRIBUTE_LOCATION],
        .component = attributes[ATTRIBUTE_COMPONENT],
        .index = attributes[ATTRIBUTE_INDEX],
        .entry_points = item->entry_points,
        .entry_point_count = viewer->reflection->entry_point_count > 1 ? item->entry_point_count : 0,
        .offset = attributes[ATTRIBUTE_OFFSET],
        .matrix_stride = attributes[ATTRIBUTE_MATRIX_STRIDE],
        .block_size = item->block_size,
        .spec_id = attributes[ATTRIBUTE_SPEC_ID],
        .default_value = number_of(item->default_value),
        .is_pointer = use->is_pointer,
        .is_row_major = has_qualifier(item, QUALIFIER_ROW_MAJOR),
        .is_read_only = has_qualifier(item, QUALIFIER_READ_ONLY),
        .is_write_only = has_qualifier(item, QUALIFIER_WRITE_ONLY),
        .is_used = item->is_used,
    };
    return (VariableView){shown, type ? viewer->members[use->index] : NULL, type ? count_members(type) : 0};
}

static void view_members(const Viewer *viewer, const ReflectedType *type, VariableView *members)
{
    ReflectedItem alias = item_of_kind(ITEM_MEMBER);
    alias.type = type->aliased;
    for (size_t i = 0; i < count_members(type); i++)
        members[i] = view_of_item(viewer, type->is_alias ? &alias : &type->members.items[i]);
}

ReflectionView view_of_reflection(MemoryRegion *memory, const Reflection *reflection)
{
    if (!reflection)
        return (ReflectionView){0};
    Viewer viewer = {memory, reflection,
                     (VariableView **)region_allocate(memory, reflection->type_count + 1, sizeof(VariableView *))};
    VariableView *variables = allocate_some(memory, reflection->items.count, sizeof *variables);
    spvopt_entry_point *entries = allocate_some(memory, reflection->entry_point_count, sizeof *entries);
    for (uint32_t i = 0; !memory->failed && i < reflection->type_count; i++)
        viewer.members[i] = allocate_some(memory, count_members(&reflection->types[i]), sizeof(VariableView));
    if (memory->failed)
        return (ReflectionView){0};

    for (uint32_t i = 0; i < reflection->type_count; i++)
        view_members(&viewer, &reflection->types[i], viewer.members[i]);
    for (uint32_t i = 0; i < reflection->items.count; i++)
        variables[i] = view_of_item(&viewer, &reflection->items.items[i]);
    for (uint32_t i = 0; i < reflection->entry_point_count; i++) {
        const ReflectedEntryPoint *entry = &reflection->entry_points[i];
        entries[i] = (spvopt_entry_point){.name = entry->name, .stage = entry->stage};
        for (size_t side = 0; side < COUNT_OF(entry->workgroup_size); side++)
            entries[i].workgroup_size[side] =
                entry->has_workgroup_size ? size_of(entry->workgroup_size[side]) : (spvopt_size){0, SPVOPT_NONE, false};
    }
    return (ReflectionView){variables, entries};
}
