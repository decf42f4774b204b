#include "spirv/reaching.h"

void reaching_init(Reaching *reaching, Arena *arena, const Function *function)
{
    *reaching = (Reaching){
        .arena = arena,
        .frontiers = NEW_ARRAY(arena, Blocks, function->blocks.count),
        .reach_of = NEW_ARRAY(arena, uint32_t, function->blocks.count),
    };
    for_each_block(join, function) {
        if (join->preds.count < 2 || !join->reachable)
            continue;
        for_each_pred(pred, join) {
            for (Block *runner = pred->block; runner->reachable && runner != join->idom; runner = runner->idom) {
                Blocks *frontier = &reaching->frontiers[runner->index];
                if (frontier->count && vec_last(*frontier) == join)
                    break;
                vec_push(arena, *frontier, join);
            }
        }
    }
}

void reaching_reset(Reaching *reaching)
{
    for (uint32_t i = 0; i < reaching->reaches.count; i++)
        reaching->reach_of[reaching->reaches.items[i].block->index] = 0;
    reaching->reaches.count = reaching->segments.count = 0;
}

static Reach *reach_for(Reaching *reaching, Block *block)
{
    uint32_t *place = &reaching->reach_of[block->index];
    if (!*place) {
        vec_push(reaching->arena, reaching->reaches, (Reach){.block = block});
        *place = reaching->reaches.count;
    }
    return &reaching->reaches.items[*place - 1];
}

void reaching_define(Reaching *reaching, Block *block, void *value)
{
    reach_for(reaching, block)->at_exit = value;
}

/* Cuts the dominator tree's preorder into segments that each have one closest reach. */
static void build_segments(Reaching *reaching)
{
    Arena *arena = reaching->arena;
    uint32_t count = reaching->reaches.count;
    vec_reserve(arena, reaching->segments, 2 * (size_t)count);
    ArenaMark mark = arena_mark(arena);
    uint64_t *order = arena_alloc_raw(arena, count * sizeof *order);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint64_t)reaching->reaches.items[i].block->tree_start << 32 | i;
    sort_keys(arena, order, count);

    Reach **open = arena_alloc_raw(arena, count * sizeof(Reach *));
    ReachSegment *segment = reaching->segments.items;
    uint32_t depth = 0;
    for (uint32_t i = 0; i <= count; i++) {
        uint32_t start = i < count ? (uint32_t)(order[i] >> 32) : UINT32_MAX;
        while (depth && open[depth - 1]->block->tree_end <= start) {
            depth--;
            *segment++ = (ReachSegment){open[depth]->block->tree_end, depth ? open[depth - 1] : NULL};
        }
        if (i < count) {
            open[depth] = &reaching->reaches.items[(uint32_t)order[i]];
            *segment++ = (ReachSegment){start, open[depth++]};
        }
    }
    reaching->segments.count = 2 * count;
    arena_rewind(arena, mark);
}

void reaching_solve(Reaching *reaching)
{
    for (uint32_t i = 0; i < reaching->reaches.count; i++) {
        for_each(Block, join, reaching->frontiers[reaching->reaches.items[i].block->index])
            reach_for(reaching, join)->is_join = true;
    }
    build_segments(reaching);
}

Reach *reaching_at_exit(const Reaching *reaching, const Block *block)
{
    uint32_t low = 0;
    for (uint32_t high = reaching->segments.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (reaching->segments.items[middle].tree_start <= block->tree_start)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? reaching->segments.items[low - 1].reach : NULL;
}

Reach *reaching_at_entry(const Reaching *reaching, const Block *block)
{
    uint32_t place = reaching->reach_of[block->index];
    if (place && reaching->reaches.items[place - 1].is_join)
        return &reaching->reaches.items[place - 1];
    return block->idom ? reaching_at_exit(reaching, block->idom) : NULL;
}
