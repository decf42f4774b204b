#include "debuginfo/places.h"

#include "spirv/ir/types.h"

#include <string.h>

enum {
    LONGEST_DERIVATION = 2 * DEEPEST_PATH,
};

bool place_add_index(PartPlace *place, uint32_t index)
{
    if (place->depth == DEEPEST_PATH)
        return false;
    place->indexes[place->depth++] = index;
    return true;
}

bool same_place(const PartPlace *a, const PartPlace *b)
{
    return a->whole == b->whole && a->depth == b->depth && a->computed == b->computed &&
           memcmp(a->indexes, b->indexes, a->depth * sizeof *a->indexes) == 0;
}

static bool start_at(PartPlace *place, Inst *whole)
{
    place->whole = whole;
    place->depth = place->computed = 0;
    return whole != NULL;
}

static bool add_chain_indexes(PartPlace *place, const Inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        const Inst *index = trusted_value(arg(chain, i));
        uint32_t number = 0;
        if (!index || index->op == SpvOpUndef)
            return false;
        if (!constant_index(index, &number)) {
            place->computed |= 1U << place->depth;
            number = index->id;
        }
        if (!place_add_index(place, number))
            return false;
    }
    return true;
}

// NOLINTBEGIN(misc-no-recursion): LONGEST_DERIVATION bounds it

static bool trace_pointer(const PlaceFinder *finder, Inst *pointer, uint32_t steps, PartPlace *place)
{
    pointer = trusted_value(pointer);
    if (!pointer || steps > LONGEST_DERIVATION)
        return false;
    if (!is_access_chain(pointer) && pointer->op != SpvOpCopyObject)
        return start_at(place, map_get(finder->read_only, pointer));
    return trace_pointer(finder, arg(pointer, 0), steps + 1, place) && add_chain_indexes(place, pointer);
}

static bool trace_value(PlaceFinder *finder, Inst *value, uint32_t steps, PartPlace *place);

/* Splitting a variable takes a struct apart and puts it together again. So does a front end, to drop its layout. */
static bool trace_parts(PlaceFinder *finder, const Inst *construct, uint32_t steps, PartPlace *place)
{
    if (!construct->count || construct->count != part_count(construct->type))
        return false;
    for (uint32_t i = 0; i < construct->count; i++) {
        PartPlace part;
        if (!trace_value(finder, arg(construct, i), steps, &part) || !part.depth)
            return false;
        part.depth--;
        if (part.indexes[part.depth] != i || part.computed >> part.depth || (i && !same_place(&part, place)))
            return false;
        *place = part;
    }
    return true;
}

static bool trace_construct(PlaceFinder *finder, const Inst *construct, uint32_t steps, PartPlace *place)
{
    static const PartPlace nowhere = {0};
    const PartPlace *known = map_get(&finder->of_constructs, construct);
    if (!known) {
        known =
            trace_parts(finder, construct, steps, place) ? arena_copy(finder->arena, place, sizeof *place) : &nowhere;
        map_set(finder->arena, &finder->of_constructs, construct, (void *)known);
    }
    *place = *known;
    return known != &nowhere;
}

static bool trace_value(PlaceFinder *finder, Inst *value, uint32_t steps, PartPlace *place)
{
    value = trusted_value(value);
    if (!value || steps > LONGEST_DERIVATION)
        return false;
    if (value->op == SpvOpCompositeConstruct)
        return trace_construct(finder, value, steps + 1, place);
    if (value->op != SpvOpCopyObject && value->op != SpvOpCopyLogical && value->op != SpvOpCompositeExtract) {
        if (!finder->read_only)
            return start_at(place, value);
        return value->op == SpvOpLoad && place_of_pointer(finder, arg(value, 0), place);
    }
    bool is_found = trace_value(finder, arg(value, 0), steps + 1, place);
    for (uint32_t i = 1; is_found && i < value->count; i++)
        is_found = place_add_index(place, literal(value, i));
    return is_found;
}

// NOLINTEND(misc-no-recursion)

bool place_of_value(PlaceFinder *finder, Inst *value, PartPlace *place)
{
    return trace_value(finder, value, 0, place);
}

bool place_of_pointer(const PlaceFinder *finder, Inst *pointer, PartPlace *place)
{
    return trace_pointer(finder, pointer, 0, place);
}
