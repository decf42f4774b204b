#include "protocol/json_writer.h"
#include "protocol/reflection_json.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct TypeKey {
    char text[sizeof "_4294967295"];
} TypeKey;

static TypeKey key_of(uint32_t index)
{
    TypeKey key;
    (void)snprintf(key.text, sizeof key.text, "_%u", index + 1);
    return key;
}

static void write_given(Buffer *out, const char *name, uint32_t number)
{
    if (number != NOT_GIVEN)
        json_write_count(out, name, number);
}

/* Three arrays: the values or spec ids, which of the two each is, and the defaults if any is open. */
static void write_extents(Buffer *out, const char *const names[3], const ReflectedSize *extents, uint32_t count,
                          bool flag_when_open)
{
    bool has_open = false;
    json_open_array(out, names[0]);
    for (uint32_t i = 0; i < count; i++) {
        json_write_count(out, NULL, extents[i].is_open ? extents[i].spec_id : extents[i].value);
        has_open |= extents[i].is_open;
    }
    json_close_array(out);
    json_open_array(out, names[1]);
    for (uint32_t i = 0; i < count; i++)
        json_write_bool(out, NULL, extents[i].is_open == flag_when_open);
    json_close_array(out);
    if (!has_open)
        return;
    json_open_array(out, names[2]);
    for (uint32_t i = 0; i < count; i++)
        json_write_count(out, NULL, extents[i].value);
    json_close_array(out);
}

/* JSON has the innermost dimension first. */
static void write_type(Buffer *out, const TypeUse *use)
{
    json_write_text(out, "type", use->name ? use->name : key_of(use->index).text);
    if (use->is_pointer)
        json_write_bool(out, "physical_pointer", true);
    if (use->pointer_stride)
        json_write_count(out, "array_stride", use->pointer_stride);
    uint32_t count = use->dimension_count;
    if (!count)
        return;
    ReflectedSize lengths[MOST_INLINE_DIMENSIONS];
    for (uint32_t i = 0; i < count; i++)
        lengths[i] = use->dimensions[count - 1 - i].length;
    write_extents(out, (const char *const[]){"array", "array_size_is_literal", "array_default"}, lengths, count, false);
    write_given(out, "array_stride", use->dimensions[0].stride);
    if (count == 1 || use->dimensions[0].stride == NOT_GIVEN)
        return;
    json_open_array(out, "array_strides");
    while (count--)
        json_write_count(out, NULL, use->dimensions[count].stride);
    json_close_array(out);
}

static void write_default(Buffer *out, const char *name, DefaultValue value)
{
    char digits[sizeof "-18446744073709551615"];
    (void)snprintf(digits, sizeof digits, "%s%" PRIu64, value.is_negative ? "-" : "", value.magnitude);
    if (value.kind == VALUE_BOOLEAN)
        json_write_bool(out, name, value.magnitude);
    else if (value.kind == VALUE_FLOAT)
        json_write_number(out, name, value.number);
    else
        json_write_raw(out, name, span_of(value.kind == VALUE_INTEGER ? digits : "null"));
}

static void write_item(Buffer *out, const Reflection *reflection, const ReflectedItem *item)
{
    json_open_object(out, NULL);
    json_write_text(out, "name", item->name);
    json_write_text(out, "instance_name", item->instance_name);
    write_type(out, &item->type);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        write_given(out, attribute_name(attribute), item->attributes[attribute]);
    for (Qualifier qualifier = 0; qualifier < QUALIFIER_COUNT; qualifier++) {
        if (has_qualifier(item, qualifier))
            json_write_bool(out, qualifier_name(qualifier), true);
    }
    json_write_text(out, "descriptor_type", item->descriptor_type);
    json_write_text(out, "format", item->format);
    write_given(out, "block_size", item->block_size);
    if (item->kind == ITEM_PUSH_CONSTANTS)
        json_write_bool(out, "push_constant", true);
    if (item->kind == ITEM_SPEC_CONSTANT) {
        /* This is how readers of spirv-cross's output find the constant that sizes an array. */
        json_write_count(out, "variable_id", item->attributes[ATTRIBUTE_SPEC_ID]);
        write_default(out, "default_value", item->default_value);
    }
    if (item->entry_point_count && reflection->entry_point_count > 1) {
        json_open_array(out, "entry_points");
        for (uint32_t i = 0; i < item->entry_point_count; i++)
            json_write_count(out, NULL, item->entry_points[i]);
        json_close_array(out);
    }
    if (item->kind != ITEM_MEMBER)
        json_write_bool(out, "used", item->is_used);
    json_close_object(out);
}

static void write_entry_points(Buffer *out, const Reflection *reflection)
{
    static const char *const size_names[] = {"workgroup_size", "workgroup_size_is_spec_constant_id",
                                             "workgroup_size_default"};
    json_open_array(out, "entryPoints");
    for (uint32_t i = 0; i < reflection->entry_point_count; i++) {
        const ReflectedEntryPoint *entry = &reflection->entry_points[i];
        json_open_object(out, NULL);
        json_write_text(out, "name", entry->name);
        json_write_text(out, "mode", entry->stage);
        if (entry->has_workgroup_size)
            write_extents(out, size_names, entry->workgroup_size, COUNT_OF(entry->workgroup_size), true);
        json_close_object(out);
    }
    json_close_array(out);
}

static void write_types(Buffer *out, const Reflection *reflection)
{
    json_open_object(out, "types");
    for (uint32_t i = 0; i < reflection->type_count; i++) {
        const ReflectedType *type = &reflection->types[i];
        json_open_object(out, key_of(i).text);
        json_write_text(out, "name", type->name);
        if (type->is_alias) {
            write_type(out, &type->aliased);
        } else {
            json_open_array(out, "members");
            for (uint32_t member = 0; member < type->members.count; member++)
                write_item(out, reflection, &type->members.items[member]);
            json_close_array(out);
        }
        json_close_object(out);
    }
    json_close_object(out);
}

void json_write_reflection(Buffer *out, const char *name, const Reflection *reflection)
{
    json_open_object(out, name);
    write_entry_points(out, reflection);
    if (reflection->type_count)
        write_types(out, reflection);
    const ReflectedItem *items = reflection->items.items;
    for (uint32_t i = 0; i < reflection->items.count; i++) {
        if (i == 0 || items[i - 1].kind != items[i].kind)
            json_open_array(out, item_kind_name(items[i].kind));
        write_item(out, reflection, &items[i]);
        if (i + 1 == reflection->items.count || items[i + 1].kind != items[i].kind)
            json_close_array(out);
    }
    json_write_text(out, "layoutHash", reflection->layout_hash);
    json_close_object(out);
}
