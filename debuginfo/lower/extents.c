/* Finds the blocks of a function that each track matters in, and how control can come back to them. */
#include "debuginfo/lower/lowering.h"

/* A block that has code or an update in a site. */
typedef struct Sighting {
    Site *site;
    Block *block;
} Sighting;

typedef VEC(Sighting) Sightings;

static void extent_include(Extent *extent, Block *block)
{
    if (!extent->first || block->index < extent->first->index)
        extent->first = block;
    if (!extent->last || block->index > extent->last->index)
        extent->last = block;
}

static void add_sighting(Arena *arena, Sightings *sightings, Site *site, Block *block)
{
    if (site && !(sightings->count && vec_last(*sightings).site == site && vec_last(*sightings).block == block))
        vec_push(arena, *sightings, ((Sighting){site, block}));
}

/* An ancestor's extent holds its descendants', so the walk ends at the first site that this sweep has met. */
static void note_sighting(const FunctionState *function, Sighting sighting, uint32_t sweep)
{
    for (Site *site = sighting.site; site && site->sweep != sweep; site = site->parent) {
        site->sweep = sweep;
        if (site->state && site->state->function == function->function)
            extent_include(&site->state->extent, sighting.block);
    }
}

void find_extents(DebugInfo *info, FunctionState *function)
{
    Arena *scratch = info->module->scratch;
    ArenaMark mark = arena_mark(scratch);
    Sightings sightings = {0};
    uint32_t next = 0;
    for_each_block(block, function->function) {
        LocationId last = 0;
        for_each_inst(inst, block) {
            if (inst->location != last)
                add_sighting(scratch, &sightings, location_of(info, last = inst->location)->site, block);
        }
        for (; next < function->updates.count && function->updates.items[next].position->block == block; next++) {
            const Update *update = &function->updates.items[next];
            add_sighting(scratch, &sightings, update->site, block);
            if (update->track)
                extent_include(&update->track->extent, block);
        }
    }
    /* A sweep from each end finds each site's first block, and then its last. */
    info->sweep_count++;
    for (uint32_t i = 0; i < sightings.count; i++)
        note_sighting(function, sightings.items[i], info->sweep_count);
    info->sweep_count++;
    for (uint32_t i = sightings.count; i-- > 0;)
        note_sighting(function, sightings.items[i], info->sweep_count);
    arena_rewind(scratch, mark);

    for_each(SiteState, state, function->sites) {
        for (uint32_t i = 0; state->extent.first && i < state->site->scope->variables.count; i++) {
            Track *track = state->views[i].track;
            if (track) {
                extent_include(&track->extent, state->extent.first);
                extent_include(&track->extent, state->extent.last);
            }
        }
    }
}

/* First by forward edges and one back edge, and then onwards from that loop's header, which reaches all inside it. */
uint32_t *find_earliest_headers(Arena *arena, const Function *function)
{
    uint32_t *earliest = arena_alloc_raw(arena, function->blocks.count * sizeof *earliest);
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        earliest[i] = UINT32_MAX;
        for_each_succ(succ, function->blocks.items[i]) {
            uint32_t target = succ->block->index;
            uint32_t reached = target <= i ? target : earliest[target];
            earliest[i] = reached < earliest[i] ? reached : earliest[i];
        }
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (earliest[i] < i && earliest[earliest[i]] < earliest[i])
            earliest[i] = earliest[earliest[i]];
    }
    return earliest;
}
