#include "debuginfo/read_only.h"

#include "spirv/ir/cfg.h"
#include "spirv/ir/decorations.h"
#include "spirv/ir/types.h"

enum {
    /* After value numbering, only the last chain above a block can dominate it. */
    MOST_CHAINS_TRIED = 4,
};

void read_only_init(ReadOnlyMemory *memory, Arena *arena, Insts variables)
{
    *memory = (ReadOnlyMemory){.arena = arena, .places = {.arena = arena, .read_only = &memory->variables}};
    for_each(Inst, variable, variables)
        map_set(arena, &memory->variables, variable, variable);
}

/* Going by its storage class alone. */
static bool may_be_read_only(const Inst *pointer)
{
    uint32_t storage = is_pointer_type(pointer->type) ? storage_class(pointer) : SpvStorageClassMax;
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPushConstant || storage == SpvStorageClassInput ||
           storage == SpvStorageClassShaderRecordBufferKHR || storage == SpvStorageClassHitAttributeKHR;
}

/* Leaves `probe` with the hash under which to add them, if there are none. */
static Chains *find_chains(const ReadOnlyMemory *memory, const PartPlace *place, const Function *function, Probe *probe)
{
    uint32_t hash = hash_mix(hash_mix(0, place->whole->id), function->def.id);
    *probe = table_probe(hash_words(hash, place->indexes, place->depth));
    for (uint32_t at; (at = table_next(&memory->chains_by_place, probe));) {
        Chains *chains = &memory->chains.items[at - 1];
        if (chains->function == function && same_place(chains->place, place))
            return chains;
    }
    return NULL;
}

static void index_chain(ReadOnlyMemory *memory, Inst *chain)
{
    PartPlace place;
    Probe probe;
    if (!place_of_pointer(&memory->places, chain, &place))
        return;
    Chains *chains = find_chains(memory, &place, chain->block->function, &probe);
    if (!chains) {
        Chains first = {.place = arena_copy(memory->arena, &place, sizeof place), .function = chain->block->function};
        vec_push(memory->arena, memory->chains, first);
        table_add(memory->arena, &memory->chains_by_place, probe.hash, memory->chains.count);
        chains = &vec_last(memory->chains);
    }
    if (!chains->chains.count || vec_last(chains->chains)->block != chain->block)
        vec_push(memory->arena, chains->chains, chain);
}

static void index_function(ReadOnlyMemory *memory, Function *function)
{
    if (map_get(&memory->indexed_functions, &function->def))
        return;
    map_set(memory->arena, &memory->indexed_functions, &function->def, function);
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            if (is_access_chain(inst) && may_be_read_only(inst))
                index_chain(memory, inst);
        }
    }
}

static bool is_storage_buffer(const Inst *variable)
{
    const Inst *block = pointee_type(variable);
    while (is_array_type(block))
        block = arg(block, 0);
    return storage_class(variable) == SpvStorageClassStorageBuffer || find_decoration(block, SpvDecorationBufferBlock);
}

/* RenderDoc shows a pointer into a storage buffer as the buffer's binding, which would pass for the value of anything
 * but a struct. */
static bool could_mislead(const PartPlace *place, const Inst *type)
{
    return is_storage_buffer(place->whole) && type->op != SpvOpTypeStruct;
}

bool renderdoc_can_follow(const Inst *pointer)
{
    while (!is_variable(pointer))
        pointer = arg(pointer, 0);
    return storage_class(pointer) != SpvStorageClassInput && !is_storage_buffer(pointer);
}

/* A computed index is the same id in both pointers and dominates both, so it has the same value in both. */
static Inst *pointer_to(ReadOnlyMemory *memory, const PartPlace *place, const Inst *type, const Block *block)
{
    if (!type || could_mislead(place, type))
        return NULL;
    Inst *pointer = place->depth ? NULL : place->whole;
    if (!pointer) {
        Probe probe;
        index_function(memory, block->function);
        const Chains *found = find_chains(memory, place, block->function, &probe);
        Insts chains = found ? found->chains : (Insts){0};
        uint32_t above = 0;
        for (uint32_t end = chains.count; above < end;) {
            uint32_t middle = above + (end - above) / 2;
            if (chains.items[middle]->block->index <= block->index)
                above = middle + 1;
            else
                end = middle;
        }
        for (uint32_t tried = 0; !pointer && above && tried < MOST_CHAINS_TRIED; tried++) {
            Inst *chain = chains.items[--above];
            pointer = dominates(chain->block, block) ? chain : NULL;
        }
    }
    return pointer && pointee_type(pointer) && types_match_logically(pointee_type(pointer), type) ? pointer : NULL;
}

Inst *read_only_source(ReadOnlyMemory *memory, Inst *value, IndexPath path, const Block *block)
{
    PartPlace place;
    if (!place_of_value(&memory->places, value, &place))
        return NULL;
    const Inst *type = value->type;
    for (uint32_t i = 0; type && i < path.depth; i++)
        type = place_add_index(&place, path.indexes[i]) ? part_type(type, path.indexes[i]) : NULL;
    return pointer_to(memory, &place, type, block);
}

Inst *read_only_equal_pointer(ReadOnlyMemory *memory, Inst *pointer, const Block *block)
{
    PartPlace place;
    return place_of_pointer(&memory->places, pointer, &place) ? pointer_to(memory, &place, pointee_type(pointer), block)
                                                              : NULL;
}
