#include "protocol/reflection_json.h"

#include <stdio.h>
#include <string.h>

typedef struct Decoder {
    MemoryRegion *memory;
    uint32_t type_count;
    bool is_faulty;
} Decoder;

static void *allocate_array(Decoder *decoder, size_t count, size_t size)
{
    return count ? region_allocate(decoder->memory, count, size) : NULL;
}

static const char *text_or_empty(Decoder *decoder, Span object, const char *name)
{
    const char *text = json_text(json_member(object, name), decoder->memory);
    return text ? text : "";
}

static bool is_true(Span object, const char *name)
{
    return span_equals(json_member(object, name), "true");
}

static Span element_at(Span object, const char *name, uint32_t index)
{
    Span array = json_member(object, name), element = {0};
    JsonCursor elements = json_type(array) == JSON_ARRAY ? json_enter(array) : (JsonCursor){0};
    for (uint32_t i = 0; i <= index; i++) {
        if (!json_next_element(&elements, &element))
            return (Span){0};
    }
    return element;
}

static ReflectedSize read_extent(Span given, bool is_open, Span by_default)
{
    if (is_open)
        return (ReflectedSize){json_count(by_default, 0), json_count(given, NOT_GIVEN), .is_open = true};
    return (ReflectedSize){json_count(given, 0), .spec_id = NOT_GIVEN};
}

static TypeUse read_type(Decoder *decoder, Span object)
{
    TypeUse use = {.name = text_or_empty(decoder, object, "type"), .is_pointer = is_true(object, "physical_pointer")};
    size_t number = 0;
    if (*use.name == '_' && span_to_size(span_of(use.name + 1), &number)) {
        decoder->is_faulty |= number == 0 || number > decoder->type_count;
        use.name = NULL;
        use.index = (uint32_t)(number - 1);
    }
    use.pointer_stride = use.is_pointer ? json_count(json_member(object, "array_stride"), 0) : 0;
    size_t count = json_length(json_member(object, "array"));
    decoder->is_faulty |= count > MOST_INLINE_DIMENSIONS;
    while (use.dimension_count < count && !decoder->is_faulty) {
        uint32_t i = (uint32_t)count - 1 - use.dimension_count;
        bool is_open = span_equals(element_at(object, "array_size_is_literal", i), "false");
        Span stride =
            use.dimension_count ? element_at(object, "array_strides", i) : json_member(object, "array_stride");
        use.dimensions[use.dimension_count++] =
            (Dimension){read_extent(element_at(object, "array", i), is_open, element_at(object, "array_default", i)),
                        json_count(stride, NOT_GIVEN)};
    }
    return use;
}

static DefaultValue read_default(Span value, const char *type)
{
    if (json_type(value) == JSON_BOOLEAN)
        return (DefaultValue){VALUE_BOOLEAN, .magnitude = span_equals(value, "true")};
    if (json_type(value) != JSON_NUMBER)
        return (DefaultValue){.kind = VALUE_NONE};
    if (!type || !strstr(type, "int"))
        return (DefaultValue){VALUE_FLOAT, .number = json_number(value)};
    /* A double cannot hold every integer of 64 bits. */
    DefaultValue integer = {VALUE_INTEGER, .is_negative = value.data[0] == '-'};
    for (size_t i = integer.is_negative; i < value.size && value.data[i] >= '0' && value.data[i] <= '9'; i++)
        integer.magnitude = integer.magnitude * 10 + (uint64_t)(value.data[i] - '0');
    return integer;
}

static ReflectedItem read_item(Decoder *decoder, Span object, ItemKind kind)
{
    ReflectedItem item = item_of_kind(kind);
    item.name = text_or_empty(decoder, object, "name");
    item.instance_name = json_text(json_member(object, "instance_name"), decoder->memory);
    item.type = read_type(decoder, object);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++)
        item.attributes[attribute] = json_count(json_member(object, attribute_name(attribute)), NOT_GIVEN);
    for (Qualifier qualifier = 0; qualifier < QUALIFIER_COUNT; qualifier++)
        item.qualifiers |= (uint32_t)is_true(object, qualifier_name(qualifier)) << qualifier;
    item.descriptor_type = json_text(json_member(object, "descriptor_type"), decoder->memory);
    item.format = json_text(json_member(object, "format"), decoder->memory);
    item.block_size = json_count(json_member(object, "block_size"), NOT_GIVEN);
    item.default_value = read_default(json_member(object, "default_value"), item.type.name);
    item.is_used = is_true(object, "used");

    Span owners = json_member(object, "entry_points"), owner;
    uint32_t *indexes = allocate_array(decoder, json_length(owners), sizeof *indexes);
    for (JsonCursor elements = json_enter(owners); indexes && json_next_element(&elements, &owner);)
        indexes[item.entry_point_count++] = json_count(owner, 0);
    item.entry_points = indexes;
    return item;
}

/* Returns how many it put into `items`, which has room for the whole array. */
static uint32_t read_items(Decoder *decoder, Span array, ItemKind kind, ReflectedItem *items)
{
    uint32_t count = 0;
    Span object;
    for (JsonCursor elements = json_enter(array);
         json_type(array) == JSON_ARRAY && json_next_element(&elements, &object);)
        items[count++] = read_item(decoder, object, kind);
    return count;
}

static void read_types(Decoder *decoder, Span object, Reflection *reflection)
{
    Span key, value;
    JsonCursor first = json_type(object) == JSON_OBJECT ? json_enter(object) : (JsonCursor){0};
    for (JsonCursor members = first; json_next_member(&members, &key, &value);)
        decoder->type_count++;
    ReflectedType *types = allocate_array(decoder, decoder->type_count, sizeof *types);
    for (uint32_t i = 0; types && i < decoder->type_count; i++)
        types[i].name = "";
    /* The key gives the index, since a tool may have sorted the members. */
    for (JsonCursor members = first; types && json_next_member(&members, &key, &value);) {
        size_t number = 0;
        if (!span_starts_with(key, "\"_") || !span_to_size((Span){key.data + 2, key.size - 3}, &number) || !number ||
            number > decoder->type_count) {
            decoder->is_faulty = true;
            return;
        }
        ReflectedType *type = &types[number - 1];
        Span list = json_member(value, "members");
        ReflectedItem *items = allocate_array(decoder, json_length(list), sizeof *items);
        type->name = text_or_empty(decoder, value, "name");
        type->is_alias = !list.data;
        type->aliased = type->is_alias ? read_type(decoder, value) : (TypeUse){0};
        type->members = (ReflectedItems){items, items ? read_items(decoder, list, ITEM_MEMBER, items) : 0};
    }
    reflection->types = types;
    reflection->type_count = decoder->type_count;
}

static void read_entry_points(Decoder *decoder, Span array, Reflection *reflection)
{
    ReflectedEntryPoint *entry_points = allocate_array(decoder, json_length(array), sizeof *entry_points);
    Span object;
    for (JsonCursor elements = json_enter(array); entry_points && json_next_element(&elements, &object);) {
        ReflectedEntryPoint *entry = &entry_points[reflection->entry_point_count++];
        entry->name = text_or_empty(decoder, object, "name");
        entry->stage = text_or_empty(decoder, object, "mode");
        entry->has_workgroup_size = json_member(object, "workgroup_size").data;
        for (uint32_t i = 0; entry->has_workgroup_size && i < COUNT_OF(entry->workgroup_size); i++) {
            bool is_open = span_equals(element_at(object, "workgroup_size_is_spec_constant_id", i), "true");
            entry->workgroup_size[i] = read_extent(element_at(object, "workgroup_size", i), is_open,
                                                   element_at(object, "workgroup_size_default", i));
        }
    }
    reflection->entry_points = entry_points;
}

const Reflection *reflection_read(Span object, MemoryRegion *memory)
{
    Decoder decoder = {.memory = memory};
    Reflection *reflection = json_type(object) == JSON_OBJECT ? allocate_array(&decoder, 1, sizeof *reflection) : NULL;
    if (!reflection)
        return NULL;
    read_entry_points(&decoder, json_member(object, "entryPoints"), reflection);
    read_types(&decoder, json_member(object, "types"), reflection);

    Span lists[ITEM_MEMBER];
    size_t count = 0;
    for (ItemKind kind = 0; kind < ITEM_MEMBER; kind++) {
        lists[kind] = json_member(object, item_kind_name(kind));
        count += json_length(lists[kind]);
    }
    ReflectedItem *items = allocate_array(&decoder, count, sizeof *items);
    for (ItemKind kind = 0; items && kind < ITEM_MEMBER; kind++)
        reflection->items.count += read_items(&decoder, lists[kind], kind, items + reflection->items.count);
    reflection->items.items = items;
    (void)snprintf(reflection->layout_hash, HASH_TEXT_SIZE, "%s", text_or_empty(&decoder, object, "layoutHash"));
    return decoder.is_faulty || memory->failed ? NULL : reflection;
}
