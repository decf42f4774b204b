/* Describes each type once, after those that it holds, with a stack of its own: a module may nest types at will. */
#include "opt/reflection/reflector.h"

enum {
    LONGEST_NAME = 1024,
    POINTER_BYTES = 8,
};

/* What is known of a struct, an array or a pointer. */
typedef struct Described {
    Inst *element;
    bool has_facts;
    StructFacts facts;
    bool has_entry;
    uint32_t index; /* among the reflection's types */
    uint32_t next_member;
    uint32_t stride;
    bool has_stride;
} Described;

static Described *known_of(Reflector *reflector, const Inst *type)
{
    Described *known = map_get(&reflector->described, type);
    if (!known)
        map_set(reflector->arena, &reflector->described, type, known = NEW(reflector->arena, Described));
    return known;
}

const char *reflected_name(const Reflector *reflector, const char *name)
{
    size_t length = 0;
    while (name && name[length] && length < LONGEST_NAME)
        length++;
    if (length < LONGEST_NAME)
        return name ? name : "";
    return memcpy(arena_alloc(reflector->arena, length + 1), name, length);
}

void note_decoration(ReflectedItem *item, const Inst *decoration)
{
    static const uint32_t attributes[ATTRIBUTE_COUNT] = {
        [ATTRIBUTE_SET] = SpvDecorationDescriptorSet,
        [ATTRIBUTE_BINDING] = SpvDecorationBinding,
        [ATTRIBUTE_LOCATION] = SpvDecorationLocation,
        [ATTRIBUTE_COMPONENT] = SpvDecorationComponent,
        [ATTRIBUTE_INDEX] = SpvDecorationIndex,
        [ATTRIBUTE_SPEC_ID] = SpvDecorationSpecId,
        [ATTRIBUTE_OFFSET] = SpvDecorationOffset,
        [ATTRIBUTE_MATRIX_STRIDE] = SpvDecorationMatrixStride,
        [ATTRIBUTE_ATTACHMENT_INDEX] = SpvDecorationInputAttachmentIndex,
        [ATTRIBUTE_XFB_BUFFER] = SpvDecorationXfbBuffer,
        [ATTRIBUTE_XFB_STRIDE] = SpvDecorationXfbStride,
    };
    static const uint32_t qualifiers[QUALIFIER_COUNT] = {
        [QUALIFIER_ROW_MAJOR] = SpvDecorationRowMajor,
        [QUALIFIER_PATCH] = SpvDecorationPatch,
        [QUALIFIER_PER_PRIMITIVE] = SpvDecorationPerPrimitiveNV,
        [QUALIFIER_READ_ONLY] = SpvDecorationNonWritable,
        [QUALIFIER_WRITE_ONLY] = SpvDecorationNonReadable,
        [QUALIFIER_RESTRICT] = SpvDecorationRestrict,
        [QUALIFIER_COHERENT] = SpvDecorationCoherent,
        [QUALIFIER_VOLATILE] = SpvDecorationVolatile,
    };
    uint32_t kind = decoration_kind(decoration);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (attributes[attribute] == kind)
            item->attributes[attribute] = decoration_value(decoration);
    }
    for (Qualifier qualifier = 0; qualifier < QUALIFIER_COUNT; qualifier++)
        item->qualifiers |= (uint32_t)(qualifiers[qualifier] == kind) << qualifier;
}

/* Types that were merged, or that held a spec constant, may be named by what has since been erased. */
static Inst *part_of(const Inst *type, uint32_t index)
{
    return current_value(arg(type, index));
}

Inst *element_of(Reflector *reflector, Inst *type)
{
    Inst *element = type;
    while (is_array_type(element))
        element = known_of(reflector, element)->element ? known_of(reflector, element)->element : part_of(element, 0);
    for (; is_array_type(type) && !known_of(reflector, type)->element; type = part_of(type, 0))
        known_of(reflector, type)->element = element;
    return element;
}

StructFacts struct_facts(Reflector *reflector, Inst *type)
{
    Described *known = known_of(reflector, type);
    if (known->has_facts)
        return known->facts;
    known->has_facts = true;
    known->facts.size = NOT_GIVEN;
    for (const Inst *decoration = type->decorations; decoration; decoration = decoration->next) {
        known->facts.is_block |= decoration_kind(decoration) == SpvDecorationBlock;
        known->facts.is_buffer_block |= decoration_kind(decoration) == SpvDecorationBufferBlock;
        known->facts.has_built_in |= decoration_kind(decoration) == SpvDecorationBuiltIn;
    }
    return known->facts;
}

static uint32_t stride_of(Reflector *reflector, const Inst *type)
{
    Described *known = known_of(reflector, type);
    if (!known->has_stride) {
        const Inst *stride = find_decoration(type, SpvDecorationArrayStride);
        known->stride = stride ? decoration_value(stride) : NOT_GIVEN;
        known->has_stride = true;
    }
    return known->stride;
}

static Dimension dimension_of(Reflector *reflector, const Inst *array)
{
    ReflectedSize open_ended = {.spec_id = NOT_GIVEN};
    return (Dimension){array->op == SpvOpTypeArray ? extent_of(reflector, arg(array, 1)) : open_ended,
                       stride_of(reflector, array)};
}

static bool needs_entry(const Inst *base)
{
    return base->op == SpvOpTypeStruct || wrapped_type(base);
}

/* What a use of `type` names as its base, unless it is a pointer. */
static Inst *base_of(Inst *type)
{
    for (uint32_t i = 0; i < MOST_INLINE_DIMENSIONS && is_array_type(type); i++)
        type = part_of(type, 0);
    return type;
}

static void set_base(Reflector *reflector, Inst *base, TypeUse *use)
{
    if (needs_entry(base))
        use->index = known_of(reflector, base)->index;
    else
        use->name = glsl_type_name(reflector->arena, base);
}

static void fill_use(Reflector *reflector, Inst *type, TypeUse *use)
{
    *use = (TypeUse){.is_pointer = is_pointer_type(type)};
    if (use->is_pointer && stride_of(reflector, type) != NOT_GIVEN)
        use->pointer_stride = stride_of(reflector, type);
    if (type->op == SpvOpTypePointer) {
        vec_push(reflector->arena, reflector->pointers, (PendingPointer){use, part_of(type, 1)});
        return;
    }
    Inst *base = base_of(type);
    for (; type != base; type = part_of(type, 0))
        use->dimensions[use->dimension_count++] = dimension_of(reflector, type);
    set_base(reflector, base, use);
}

static uint64_t member_size(Reflector *reflector, const ReflectedItem *member, Inst *type)
{
    if (is_pointer_type(type))
        return POINTER_BYTES;
    if (is_array_type(type))
        return (uint64_t)member->type.dimensions[0].length.value * member->type.dimensions[0].stride;
    if (type->op == SpvOpTypeStruct)
        return struct_facts(reflector, type).size;
    if (type->op == SpvOpTypeMatrix)
        return (uint64_t)member->attributes[ATTRIBUTE_MATRIX_STRIDE] *
               (has_qualifier(member, QUALIFIER_ROW_MAJOR) ? component_count(arg(type, 0)) : literal(type, 1));
    const Inst *scalar = component_type(type);
    bool is_number = scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeFloat;
    return is_number ? (uint64_t)component_count(type) * scalar_width(scalar) / 8 : NOT_GIVEN;
}

static ReflectedItems describe_members(Reflector *reflector, Inst *type)
{
    ReflectedItem *members = NEW_ARRAY(reflector->arena, ReflectedItem, type->count);
    const char **names = debug_member_names(reflector->debug, type, reflector->arena);
    for (uint32_t i = 0; i < type->count; i++) {
        members[i] = item_of_kind(ITEM_MEMBER);
        members[i].name = reflected_name(reflector, names[i]);
        fill_use(reflector, part_of(type, i), &members[i].type);
    }
    for (const Inst *decoration = type->decorations; decoration; decoration = decoration->next) {
        if (decorates_member(decoration) && literal(decoration, 0) < type->count)
            note_decoration(&members[literal(decoration, 0)], decoration);
    }

    StructFacts facts = struct_facts(reflector, type);
    facts.qualifiers = type->count ? UINT32_MAX : 0;
    uint32_t last = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        last = members[i].attributes[ATTRIBUTE_OFFSET] >= members[last].attributes[ATTRIBUTE_OFFSET] ? i : last;
        facts.qualifiers &= members[i].qualifiers;
    }
    /* In Direct3D's layout, the last member may lie in the padding of an array before it. */
    uint64_t size = 0;
    if (type->count)
        size = members[last].attributes[ATTRIBUTE_OFFSET] + member_size(reflector, &members[last], part_of(type, last));
    facts.size = size < NOT_GIVEN ? (uint32_t)size : NOT_GIVEN;
    known_of(reflector, type)->facts = facts;
    return (ReflectedItems){members, type->count};
}

/* The base that must have an entry before `type` can be used, or NULL. */
static Inst *missing_base(Reflector *reflector, Inst *type)
{
    Inst *base = base_of(type);
    return !is_pointer_type(type) && needs_entry(base) && !known_of(reflector, base)->has_entry ? base : NULL;
}

static Inst *next_missing_part(Reflector *reflector, Inst *type)
{
    if (type->op != SpvOpTypeStruct)
        return missing_base(reflector, type);
    Inst *missing = NULL;
    for (Described *known = known_of(reflector, type); !missing && known->next_member < type->count;)
        missing = missing_base(reflector, part_of(type, known->next_member++));
    return missing;
}

static void add_entries(Reflector *reflector, Inst *root)
{
    Insts stack = {0};
    vec_push(reflector->arena, stack, root);
    while (stack.count) {
        Inst *missing = next_missing_part(reflector, vec_last(stack));
        if (missing) {
            vec_push(reflector->arena, stack, missing);
            continue;
        }
        Inst *type = vec_pop(stack);
        ReflectedType *entry = NEW(reflector->arena, ReflectedType);
        entry->is_alias = type->op != SpvOpTypeStruct;
        entry->name = reflected_name(reflector, entry->is_alias ? NULL : debug_name(reflector->debug, type));
        if (entry->is_alias)
            fill_use(reflector, type, &entry->aliased);
        else
            entry->members = describe_members(reflector, type);
        known_of(reflector, type)->has_entry = true;
        known_of(reflector, type)->index = reflector->types.count;
        vec_push(reflector->arena, reflector->types, entry);
    }
}

void reflect_type(Reflector *reflector, Inst *type, TypeUse *use)
{
    Inst *missing = missing_base(reflector, type);
    if (missing)
        add_entries(reflector, missing);
    fill_use(reflector, type, use);
}

void describe_pointer_targets(Reflector *reflector)
{
    for (uint32_t i = 0; i < reflector->pointers.count; i++) {
        PendingPointer pointer = reflector->pointers.items[i];
        if (needs_entry(pointer.target) && !known_of(reflector, pointer.target)->has_entry)
            add_entries(reflector, pointer.target);
        set_base(reflector, pointer.target, pointer.use);
    }
}
