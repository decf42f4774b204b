#include "spirv/trail.h"

#include "spirv/ir.h"

enum {
#ifdef ARENA_IS_CHECKED
    SMALLEST_MODULE = 1, /* so that the small modules of tests and fuzzers have a trail to check */
#else
    SMALLEST_MODULE = 8192, /* with fewer instructions than this, the code stays in the cache */
#endif
    /* Laying the trail is itself a slow walk, so it waits until there is a gap for this many instructions. */
    TOLERATED_SHARE = 4,
};

static void add_list(Module *module, InstList list)
{
    Trail *trail = &module->trail;
    for_each_in_list(inst, list) {
        inst->trail = &trail->places.items[trail->places.count];
        trail->places.items[trail->places.count++] = inst;
    }
}

static void add_block(Module *module, const Block *block)
{
    Trail *trail = &module->trail;
    trail->places.items[trail->places.count++] = block;
    trail->places.items[trail->places.count++] = (const char *)block + TRAIL_STRIDE;
    add_list(module, block->phis);
    add_list(module, block->body);
}

/* A walk looks past both ends. */
static void add_margin(Module *module)
{
    for (uint32_t i = 0; i < TRAIL_LEAD; i++)
        module->trail.places.items[module->trail.places.count++] = module->trail.places.items;
}

void trail_refresh(Module *module)
{
    Trail *trail = &module->trail;
    uint32_t live = module->insts.count - module->erased;
    if (module->insts.count < SMALLEST_MODULE || module->erased - trail->erased <= live / TOLERATED_SHARE)
        return;
    trail->erased = module->erased;
    size_t most_places = (size_t)live + 2 * TRAIL_LEAD;
    for_each_function(function, module)
        most_places += function->blocks.count;
    trail->places.count = 0;
    vec_reserve(module->arena, trail->places, most_places);
    add_margin(module);
    for_each_function(function, module) {
        for_each_block(block, function)
            add_block(module, block);
    }
    add_margin(module);
}
