#include "spirv/ir/reaching.h"

#include "spirv/ir/cfg.h"

void reaching_init(Reaching *reaching, Arena *arena, const Function *function)
{
    *reaching = (Reaching){
        .arena = arena,
        .function = function,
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

static uint32_t place_joins(Reaching *reaching, uint32_t start, uint32_t end, uint64_t most)
{
    uint32_t joins = 0;
    for (uint32_t i = 0; i < reaching->reaches.count && joins <= most; i++) {
        for_each(Block, join, reaching->frontiers[reaching->reaches.items[i].block->index]) {
            if (join->index < start || join->index >= end)
                continue;
            Reach *reach = reach_for(reaching, join);
            joins += !reach->is_join;
            reach->is_join = true;
        }
    }
    return joins;
}

uint32_t reaching_solve_within(Reaching *reaching, uint32_t start, uint32_t end, uint64_t most)
{
    uint32_t joins = place_joins(reaching, start, end, most);
    if (joins && joins <= most)
        build_segments(reaching);
    return joins;
}

void reaching_solve(Reaching *reaching)
{
    place_joins(reaching, 0, reaching->function->blocks.count, UINT64_MAX);
    build_segments(reaching);
}

Reach *reaching_at_exit(const Reaching *reaching, const Block *block)
{
    if (reaching->reach_of[block->index])
        return &reaching->reaches.items[reaching->reach_of[block->index] - 1];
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

/* Unreachable ones come last. */
static const uint64_t *predecessors_in_preorder(Reaching *reaching, const Block *join)
{
    if (!reaching->sorted_preds)
        reaching->sorted_preds = NEW_ARRAY(reaching->arena, uint64_t *, reaching->function->blocks.count);
    uint64_t **sorted = &reaching->sorted_preds[join->index];
    if (!*sorted) {
        *sorted = NEW_ARRAY(reaching->arena, uint64_t, join->preds.count);
        for (uint32_t i = 0; i < join->preds.count; i++) {
            const Block *pred = predecessor(join, i);
            (*sorted)[i] = (uint64_t)(pred->reachable ? pred->tree_start : UINT32_MAX) << 32 | i;
        }
        sort_keys(reaching->arena, *sorted, join->preds.count);
    }
    return *sorted;
}

/* The first place from `low` on whose key is at least `key`, or `high`. */
static uint32_t lower_bound(const uint64_t *keys, uint32_t low, uint32_t high, uint64_t key)
{
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_to_sample(Reaching *reaching, Block *pred)
{
    if (pred->reachable)
        vec_push(reaching->arena, reaching->sample, pred);
}

Blocks reaching_sample_predecessors(Reaching *reaching, const Block *join)
{
    reaching->sample.count = 0;
    uint32_t count = join->preds.count;
    if (count <= reaching->segments.count) {
        for_each_pred(pred, join)
            add_to_sample(reaching, pred->block);
        return reaching->sample;
    }
    /* The first of all, and the first from the start of each segment on. */
    const uint64_t *sorted = predecessors_in_preorder(reaching, join);
    for (uint32_t at = 0, segment = 0; at < count; segment++) {
        add_to_sample(reaching, predecessor(join, (uint32_t)sorted[at]));
        if (segment == reaching->segments.count)
            break;
        at = lower_bound(sorted, at, count, (uint64_t)reaching->segments.items[segment].tree_start << 32);
    }
    return reaching->sample;
}
