#include "spirv/ir/prefetch.h"

#include "spirv/ir/ir.h"

enum {
#ifdef ARENA_IS_CHECKED
    SMALLEST_MODULE = 1, /* so that the small modules of tests and fuzzers have a jump table to check */
#else
    SMALLEST_MODULE = 8192, /* with fewer instructions than this, the code stays in the cache */
#endif
    /* Filling the jump table is itself a slow walk, so it waits until there is a gap for this many instructions. */
    TOLERATED_SHARE = 4,
};

static void add_list(Module *module, InstList list)
{
    JumpTable *jumps = &module->jumps;
    for_each_in_list(inst, list) {
        inst->jump_pointer = &jumps->places.items[jumps->places.count];
        jumps->places.items[jumps->places.count++] = inst;
    }
}

static void add_block(Module *module, const Block *block)
{
    JumpTable *jumps = &module->jumps;
    jumps->places.items[jumps->places.count++] = block;
    jumps->places.items[jumps->places.count++] = (const char *)block + PREFETCH_SIZE;
    add_list(module, block->phis);
    add_list(module, block->body);
}

/* A walk looks past both ends. */
static void add_margin(Module *module)
{
    for (uint32_t i = 0; i < PREFETCH_DISTANCE; i++)
        module->jumps.places.items[module->jumps.places.count++] = module->jumps.places.items;
}

void prefetch_refresh(Module *module)
{
    JumpTable *jumps = &module->jumps;
    uint32_t live = module->insts.count - module->erased;
    if (module->insts.count < SMALLEST_MODULE || module->erased - jumps->erased <= live / TOLERATED_SHARE)
        return;
    jumps->erased = module->erased;
    size_t most_places = (size_t)live + 2 * PREFETCH_DISTANCE;
    for_each_function(function, module)
        most_places += function->blocks.count;
    jumps->places.count = 0;
    vec_reserve(module->arena, jumps->places, most_places);
    add_margin(module);
    for_each_function(function, module) {
        for_each_block(block, function)
            add_block(module, block);
    }
    add_margin(module);
}
