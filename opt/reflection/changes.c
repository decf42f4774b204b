/* Pairs the old items with the new, first by name and then by place, and compares each pair. */
#include "opt/reflection/changes.h"

#include "base/region.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CHANGES = 16,
    VISITS_FOR_EACH_TYPE = 4, /* a type is compared again if its users no longer agree on what it became */
};

typedef struct Phrase {
    char text[200];
} Phrase;

typedef struct TypePair {
    uint32_t old;
    uint32_t new;
    Phrase where; /* such as " in binding 0.1" */
} TypePair;

typedef struct Comparison {
    Buffer *out;
    const Reflection *old;
    const Reflection *new;
    size_t change_count;
    bool has_moves;
    MemoryRegion memory;
    TypePair *pairs;
    size_t pair_count;
    uint8_t *old_visits;
    uint8_t *new_visits;
} Comparison;

typedef struct Candidate {
    const ReflectedItem *item;
    uint32_t index;
    const ReflectedItem *partner;
} Candidate;

static Phrase phrase(const char *format, ...) PRINTF_LIKE(1);
static Phrase phrase(const char *format, ...)
{
    Phrase result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static void say(Comparison *comparison, const char *format, ...) PRINTF_LIKE(2);
static void say(Comparison *comparison, const char *format, ...)
{
    if (comparison->change_count++ >= MOST_CHANGES)
        return;
    buffer_append_text(comparison->out, comparison->change_count > 1 ? "; " : "");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(comparison->out, format, arguments);
    va_end(arguments);
}

static uint32_t or_zero(const ReflectedItem *item, Attribute attribute)
{
    return item->attributes[attribute] == NOT_GIVEN ? 0 : item->attributes[attribute];
}

static Phrase number_phrase(uint32_t number)
{
    return number == NOT_GIVEN ? phrase("none") : phrase("%u", number);
}

/* A resource may change its kind and stay at its binding. */
static ItemKind family_of(const ReflectedItem *item)
{
    return item->kind >= ITEM_SUBPASS_INPUT && item->kind <= ITEM_UNIFORM ? ITEM_UNIFORM : item->kind;
}

static Phrase place_of(const ReflectedItem *item)
{
    switch (family_of(item)) {
    case ITEM_INPUT:
    case ITEM_OUTPUT: {
        Phrase component =
            or_zero(item, ATTRIBUTE_COMPONENT) ? phrase(".%u", or_zero(item, ATTRIBUTE_COMPONENT)) : (Phrase){""};
        return phrase("%s %u%s%s", item->kind == ITEM_INPUT ? "input" : "output", or_zero(item, ATTRIBUTE_LOCATION),
                      component.text, or_zero(item, ATTRIBUTE_INDEX) ? " (second source)" : "");
    }
    case ITEM_PUSH_CONSTANTS:
        return phrase("push constants");
    case ITEM_SHADER_RECORD:
        return phrase("shader record");
    case ITEM_KERNEL_ARGUMENT:
        return phrase("argument %u", or_zero(item, ATTRIBUTE_INDEX));
    case ITEM_SPEC_CONSTANT:
        return phrase("spec constant %u", or_zero(item, ATTRIBUTE_SPEC_ID));
    default:
        if (item->attributes[ATTRIBUTE_BINDING] == NOT_GIVEN)
            return phrase("uniform %u", or_zero(item, ATTRIBUTE_LOCATION));
        return phrase("binding %u.%u", or_zero(item, ATTRIBUTE_SET), or_zero(item, ATTRIBUTE_BINDING));
    }
}

static const char *name_of(const ReflectedItem *item)
{
    return item->instance_name && *item->instance_name ? item->instance_name : item->name;
}

static Phrase quoted(const char *name)
{
    return phrase("`%.100s`", name);
}

static Phrase subject_of(const Candidate *candidate)
{
    const ReflectedItem *item = candidate->item;
    if (item->kind != ITEM_MEMBER)
        return place_of(item);
    return *item->name ? quoted(item->name) : phrase("member %u", candidate->index);
}

static Phrase extent_phrase(ReflectedSize extent)
{
    if (!extent.is_open)
        return extent.value ? phrase("%u", extent.value) : (Phrase){""};
    return extent.spec_id == NOT_GIVEN ? phrase("%u by default", extent.value)
                                       : phrase("spec constant %u = %u", extent.spec_id, extent.value);
}

static Phrase type_phrase(const TypeUse *use)
{
    Phrase result = phrase("%s%s", use->is_pointer ? "pointer to " : "", use->name ? use->name : "struct");
    for (uint32_t i = 0; i < use->dimension_count; i++)
        result = phrase("%s[%s]", result.text, extent_phrase(use->dimensions[i].length).text);
    return result;
}

static Phrase value_phrase(DefaultValue value)
{
    if (value.kind == VALUE_BOOLEAN)
        return phrase(value.magnitude ? "true" : "false");
    if (value.kind == VALUE_INTEGER)
        return phrase("%s%" PRIu64, value.is_negative ? "-" : "", value.magnitude);
    return value.kind == VALUE_FLOAT ? phrase("%.9g", value.number) : phrase("no number");
}

/* `aspect` is NULL for the subject itself. Returns whether the two differ. */
static bool compare_phrases(Comparison *comparison, const char *aspect, const char *subject, Phrase old, Phrase new,
                            const char *where)
{
    bool differ = strcmp(old.text, new.text) != 0;
    if (differ)
        say(comparison, "%s%s%s changed from %s to %s%s", aspect ? aspect : "", aspect ? " of " : "", subject, old.text,
            new.text, where);
    return differ;
}

static void compare_texts(Comparison *comparison, const char *aspect, const char *subject, const char *old,
                          const char *new)
{
    compare_phrases(comparison, aspect, subject, phrase("%s", old ? old : "none"), phrase("%s", new ? new : "none"),
                    "");
}

static void queue_types(Comparison *comparison, TypePair pair)
{
    uint8_t *old = &comparison->old_visits[pair.old], *new = &comparison->new_visits[pair.new];
    if ((*old && *new) || *old == VISITS_FOR_EACH_TYPE || *new == VISITS_FOR_EACH_TYPE)
        return;
    ++*old;
    ++*new;
    comparison->pairs[comparison->pair_count++] = pair;
}

/* `inside` says where the members of the type are. */
static void compare_types(Comparison *comparison, const char *subject, const TypeUse *old, const TypeUse *new,
                          const char *where, Phrase inside)
{
    bool differ = compare_phrases(comparison, NULL, subject, type_phrase(old), type_phrase(new), where);
    for (uint32_t i = 0; !differ && i < new->dimension_count; i++)
        differ = compare_phrases(comparison, "array_stride", subject, number_phrase(old->dimensions[i].stride),
                                 number_phrase(new->dimensions[i].stride), where);
    if (!differ)
        compare_phrases(comparison, "array_stride", subject, number_phrase(old->pointer_stride),
                        number_phrase(new->pointer_stride), where);
    if (!old->name && !new->name)
        queue_types(comparison, (TypePair){old->index, new->index, inside});
}

static void compare_variables(Comparison *comparison, const ReflectedItem *old, const ReflectedItem *new)
{
    Phrase place = place_of(new);
    if (strcmp(place_of(old).text, place.text) != 0)
        say(comparison, "%s moved from %s to %s", quoted(name_of(new)).text, place_of(old).text, place.text);
    compare_texts(comparison, "descriptor_type", place.text, old->descriptor_type, new->descriptor_type);
    compare_texts(comparison, "format", place.text, old->format, new->format);
    compare_phrases(comparison, "default", place.text, value_phrase(old->default_value),
                    value_phrase(new->default_value), "");
    if (old->is_used != new->is_used)
        say(comparison, "%s %s used", place.text, new->is_used ? "now" : "no longer");
}

static void compare_items(Comparison *comparison, const Candidate *candidate, const char *where)
{
    const ReflectedItem *old = candidate->partner, *new = candidate->item;
    bool is_member = new->kind == ITEM_MEMBER;
    Phrase subject = subject_of(candidate);
    comparison->has_moves |= memcmp(old->attributes, new->attributes, sizeof new->attributes) != 0;
    if (!is_member)
        compare_variables(comparison, old, new);
    if (*name_of(old) && *name_of(new) && strcmp(name_of(old), name_of(new)) != 0)
        say(comparison, "%s renamed to %s%s", quoted(name_of(old)).text, quoted(name_of(new)).text, where);
    for (Attribute attribute = is_member ? 0 : ATTRIBUTE_OFFSET; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (old->attributes[attribute] == new->attributes[attribute])
            continue;
        Phrase from = number_phrase(old->attributes[attribute]), to = number_phrase(new->attributes[attribute]);
        if (attribute == ATTRIBUTE_OFFSET)
            say(comparison, "%s moved from %s to %s%s", subject.text, from.text, to.text, where);
        else
            compare_phrases(comparison, attribute_name(attribute), subject.text, from, to, where);
    }
    for (Qualifier qualifier = 0; qualifier < (is_member ? QUALIFIER_READ_ONLY : QUALIFIER_COUNT); qualifier++) {
        if (has_qualifier(old, qualifier) != has_qualifier(new, qualifier))
            say(comparison, "%s is %s %s%s", subject.text, has_qualifier(new, qualifier) ? "now" : "no longer",
                qualifier_name(qualifier), where);
    }
    Phrase inside = new->kind == ITEM_PUSH_CONSTANTS ? (Phrase){""} : phrase(" in %s%s", subject.text, where);
    compare_types(comparison, subject.text, &old->type, &new->type, where, inside);
}

static int compare_families(const Candidate *a, const Candidate *b)
{
    int order = compare_numbers(family_of(a->item), family_of(b->item));
    return order ? order
                 : compare_numbers(a->item->entry_point_count ? a->item->entry_points[0] : 0,
                                   b->item->entry_point_count ? b->item->entry_points[0] : 0);
}

static int compare_names(const void *first, const void *second)
{
    const Candidate *a = *(Candidate *const *)first, *b = *(Candidate *const *)second;
    int order = compare_families(a, b);
    return order ? order : strcmp(name_of(a->item), name_of(b->item));
}

static int compare_places(const void *first, const void *second)
{
    const Candidate *a = *(Candidate *const *)first, *b = *(Candidate *const *)second;
    int order = compare_families(a, b);
    for (Attribute attribute = 0; !order && attribute <= ATTRIBUTE_OFFSET; attribute++)
        order = compare_numbers(or_zero(a->item, attribute), or_zero(b->item, attribute));
    return order;
}

static int compare_indexes(const void *first, const void *second)
{
    return compare_numbers((*(Candidate *const *)first)->index, (*(Candidate *const *)second)->index);
}

static int sort_by_name(const void *first, const void *second)
{
    int order = compare_names(first, second);
    return order ? order : compare_indexes(first, second);
}

static int sort_by_place(const void *first, const void *second)
{
    int order = compare_places(first, second);
    return order ? order : compare_indexes(first, second);
}

/* One of the two lists that are being paired. */
typedef struct Side {
    Candidate *all;
    uint32_t count;
    Candidate **unpaired;
} Side;

static Side side_of(MemoryRegion *memory, ReflectedItems items)
{
    Side side = {region_allocate(memory, items.count + 1, sizeof(Candidate)), items.count,
                 (Candidate **)region_allocate(memory, items.count + 1, sizeof(Candidate *))};
    if (memory->failed)
        return (Side){0};
    for (uint32_t i = 0; i < items.count; i++)
        side.all[i] = (Candidate){&items.items[i], i, NULL};
    return side;
}

static uint32_t sort_unpaired(Side side, bool by_name)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < side.count; i++) {
        if (!side.all[i].partner && (!by_name || *name_of(side.all[i].item)))
            side.unpaired[count++] = &side.all[i];
    }
    if (count)
        qsort((void *)side.unpaired, count, sizeof(Candidate *), by_name ? sort_by_name : sort_by_place);
    return count;
}

static void pair_up(Side old, Side new, bool by_name)
{
    uint32_t old_count = sort_unpaired(old, by_name), new_count = sort_unpaired(new, by_name);
    for (uint32_t i = 0, j = 0; i < old_count && j < new_count;) {
        int order = (by_name ? compare_names : compare_places)((void *)&old.unpaired[i], (void *)&new.unpaired[j]);
        if (!order) {
            old.unpaired[i]->partner = new.unpaired[j]->item;
            new.unpaired[j]->partner = old.unpaired[i]->item;
        }
        i += order <= 0;
        j += order >= 0;
    }
}

static void compare_lists(Comparison *comparison, ReflectedItems old_items, ReflectedItems new_items, const char *where)
{
    Side old = side_of(&comparison->memory, old_items), new = side_of(&comparison->memory, new_items);
    pair_up(old, new, true);
    pair_up(old, new, false);
    for (uint32_t i = 0; i < old.count; i++) {
        if (!old.all[i].partner)
            say(comparison, "%s removed%s", subject_of(&old.all[i]).text, where);
    }
    for (uint32_t i = 0; i < new.count; i++) {
        uint32_t offset = new.all[i].item->attributes[ATTRIBUTE_OFFSET];
        if (new.all[i].partner)
            compare_items(comparison, &new.all[i], where);
        else if (offset == NOT_GIVEN)
            say(comparison, "%s added%s", subject_of(&new.all[i]).text, where);
        else
            say(comparison, "%s added at %u%s", subject_of(&new.all[i]).text, offset, where);
    }
}

static Phrase workgroup_phrase(const ReflectedEntryPoint *entry)
{
    const ReflectedSize *size = entry->workgroup_size;
    return entry->has_workgroup_size ? phrase("(%s, %s, %s)", extent_phrase(size[0]).text, extent_phrase(size[1]).text,
                                              extent_phrase(size[2]).text)
                                     : phrase("none");
}

static Phrase entry_point_phrase(const Reflection *reflection, uint32_t index)
{
    const ReflectedEntryPoint *entry = &reflection->entry_points[index];
    return phrase("%s (%s)", quoted(entry->name).text, entry->stage);
}

static void compare_entry_points(Comparison *comparison)
{
    const Reflection *old = comparison->old, *new = comparison->new;
    for (uint32_t i = 0; i < old->entry_point_count || i < new->entry_point_count; i++) {
        if (i >= new->entry_point_count)
            say(comparison, "entry point %s removed", entry_point_phrase(old, i).text);
        else if (i >= old->entry_point_count)
            say(comparison, "entry point %s added", entry_point_phrase(new, i).text);
        else if (!compare_phrases(comparison, NULL, "entry point", entry_point_phrase(old, i),
                                  entry_point_phrase(new, i), ""))
            compare_phrases(comparison, NULL, "workgroup size", workgroup_phrase(&old->entry_points[i]),
                            workgroup_phrase(&new->entry_points[i]), "");
    }
}

bool reflection_describe_changes(Buffer *out, const Reflection *old, const Reflection *new)
{
    Comparison comparison = {.out = out, .old = old, .new = new};
    MemoryRegion *memory = &comparison.memory;
    comparison.pairs = region_allocate(memory, (size_t)old->type_count + new->type_count + 1, sizeof(TypePair));
    comparison.old_visits = region_allocate(memory, old->type_count + 1, sizeof(uint8_t));
    comparison.new_visits = region_allocate(memory, new->type_count + 1, sizeof(uint8_t));
    if (!memory->failed) {
        compare_entry_points(&comparison);
        compare_lists(&comparison, old->items, new->items, "");
    }
    for (size_t i = 0; i < comparison.pair_count; i++) {
        const TypePair *pair = &comparison.pairs[i];
        const ReflectedType *before = &old->types[pair->old], *after = &new->types[pair->new];
        if (before->is_alias && after->is_alias)
            compare_types(&comparison, "an element", &before->aliased, &after->aliased, pair->where.text, pair->where);
        compare_lists(&comparison, before->members, after->members, pair->where.text);
    }
    if (comparison.change_count > MOST_CHANGES)
        buffer_printf(out, "; and %zu more", comparison.change_count - MOST_CHANGES);
    else if (!comparison.change_count && strcmp(old->layout_hash, new->layout_hash) != 0)
        say(&comparison, "the layout changed");
    out->failed |= memory->failed;
    region_free(memory);
    return comparison.has_moves;
}
