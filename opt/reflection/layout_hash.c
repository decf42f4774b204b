/* Hashes what an engine binds and fills, and nothing else: no name but an entry point's, no use, and no default.
 *
 * A type's digest is made of its parts' digests, so it does not matter whether two equal types are one or two. Pointers
 * can form cycles, so the types are digested in rounds, and a pointer sees its target as of the round before. What lies
 * more pointers away than there are rounds still counts, since the digests of all types go into the hash. */
#include "opt/reflection/reflector.h"
#include "spirv/job/text.h"

#include <stdlib.h>

enum {
    ROUNDS = 4,
};

typedef struct HashText {
    char text[HASH_TEXT_SIZE];
} HashText;

typedef VEC(HashText) HashTexts;

typedef struct Hasher {
    Arena *arena;
    Text bytes;
    HashText *types;
    HashText *earlier_types;
    HashText *entry_points;
    HashTexts set;
    bool met_pointer;
} Hasher;

static void add_number(Hasher *hasher, uint32_t number)
{
    const unsigned char bytes[] = {number & 0xff, number >> 8 & 0xff, number >> 16 & 0xff, number >> 24};
    text_append(hasher->arena, &hasher->bytes, (const char *)bytes, sizeof bytes);
}

static void add_text(Hasher *hasher, const char *text)
{
    text_append(hasher->arena, &hasher->bytes, text ? text : "", text ? strlen(text) + 1 : 1);
}

static HashText take_digest(Hasher *hasher)
{
    HashText digest;
    sha256_hex((Span){text_string(hasher->bytes), hasher->bytes.count}, digest.text);
    hasher->bytes.count = 0;
    return digest;
}

static void add_to_set(Hasher *hasher, HashText digest)
{
    vec_push(hasher->arena, hasher->set, digest);
}

static int compare_digests(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(HashText));
}

/* Adds the digests from `first` on, whatever their order and however often each comes, and takes them off the set. */
static void add_set(Hasher *hasher, uint32_t first)
{
    uint32_t count = hasher->set.count - first;
    if (count)
        qsort(hasher->set.items + first, count, sizeof(HashText), compare_digests);
    for (uint32_t i = first; i < hasher->set.count; i++) {
        if (i == first || compare_digests(&hasher->set.items[i - 1], &hasher->set.items[i]))
            add_text(hasher, hasher->set.items[i].text);
    }
    add_text(hasher, NULL);
    hasher->set.count = first;
}

static void add_extent(Hasher *hasher, ReflectedSize extent)
{
    add_number(hasher, extent.value);
    add_number(hasher, extent.is_open);
    add_number(hasher, extent.spec_id);
    add_number(hasher, extent.formula);
}

static void add_type(Hasher *hasher, const TypeUse *use)
{
    hasher->met_pointer |= use->is_pointer && !use->name;
    add_text(hasher,
             use->name ? use->name : (use->is_pointer ? hasher->earlier_types : hasher->types)[use->index].text);
    add_number(hasher, use->is_pointer);
    add_number(hasher, use->pointer_stride);
    add_number(hasher, use->dimension_count);
    for (uint32_t i = 0; i < use->dimension_count; i++) {
        add_extent(hasher, use->dimensions[i].length);
        add_number(hasher, use->dimensions[i].stride);
    }
}

static HashText digest_item(Hasher *hasher, const ReflectedItem *item)
{
    add_text(hasher, item_kind_name(item->kind));
    add_type(hasher, &item->type);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        uint32_t value = item->attributes[attribute];
        bool is_zero_by_default =
            attribute == ATTRIBUTE_SET || attribute == ATTRIBUTE_COMPONENT || attribute == ATTRIBUTE_INDEX;
        add_number(hasher, value == NOT_GIVEN && is_zero_by_default ? 0 : value);
    }
    add_number(hasher, item->qualifiers & ((1U << QUALIFIER_READ_ONLY) - 1));
    add_text(hasher, item->descriptor_type);
    add_text(hasher, item->format);
    uint32_t first = hasher->set.count;
    for (uint32_t i = 0; i < item->entry_point_count; i++)
        add_to_set(hasher, hasher->entry_points[item->entry_points[i]]);
    add_set(hasher, first);
    return take_digest(hasher);
}

static HashText digest_type(Hasher *hasher, const ReflectedType *type)
{
    for (uint32_t i = 0; i < type->members.count; i++) {
        /* Where there are offsets, the order of declaration means nothing. */
        const ReflectedItem *member = &type->members.items[i];
        add_number(hasher, member->attributes[ATTRIBUTE_OFFSET] == NOT_GIVEN ? i : NOT_GIVEN);
        add_to_set(hasher, digest_item(hasher, member));
    }
    add_set(hasher, 0);
    if (type->is_alias)
        add_type(hasher, &type->aliased);
    return take_digest(hasher);
}

static HashText digest_entry_point(Hasher *hasher, const ReflectedEntryPoint *entry)
{
    add_text(hasher, entry->name);
    add_text(hasher, entry->stage);
    for (size_t i = 0; entry->has_workgroup_size && i < COUNT_OF(entry->workgroup_size); i++)
        add_extent(hasher, entry->workgroup_size[i]);
    return take_digest(hasher);
}

void hash_layout(Arena *arena, Reflection *reflection)
{
    Hasher hasher = {.arena = arena,
                     .types = NEW_ARRAY(arena, HashText, reflection->type_count),
                     .earlier_types = NEW_ARRAY(arena, HashText, reflection->type_count),
                     .entry_points = NEW_ARRAY(arena, HashText, reflection->entry_point_count)};
    for (uint32_t round = 0; round < (hasher.met_pointer ? ROUNDS : 1); round++) {
        for (uint32_t i = 0; i < reflection->type_count; i++)
            hasher.types[i] = digest_type(&hasher, &reflection->types[i]);
        memcpy(hasher.earlier_types, hasher.types, reflection->type_count * sizeof(HashText));
    }
    for (uint32_t i = 0; i < reflection->entry_point_count; i++) {
        hasher.entry_points[i] = digest_entry_point(&hasher, &reflection->entry_points[i]);
        add_to_set(&hasher, hasher.entry_points[i]);
    }
    for (uint32_t i = 0; i < reflection->type_count; i++)
        add_to_set(&hasher, hasher.types[i]);
    for (uint32_t i = 0; i < reflection->items.count; i++)
        add_to_set(&hasher, digest_item(&hasher, &reflection->items.items[i]));
    add_set(&hasher, 0);
    memcpy(reflection->layout_hash, take_digest(&hasher).text, HASH_TEXT_SIZE);
}
