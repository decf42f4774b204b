/* Finds the blocks of a function that each track matters in, and how control can come back to them. */
#include "debuginfo/lowering.h"

/* Returns whether the span grew. */
static bool span_include(Span *span, Block *block)
{
    bool is_before = !span->first || block->index < span->first->index;
    bool is_after = !span->last || block->index > span->last->index;
    span->first = is_before ? block : span->first;
    span->last = is_after ? block : span->last;
    return is_before || is_after;
}

/* An ancestor's span holds its descendants', so the walk ends at the first that holds the block already. */
static void note_seen(const FunctionState *function, const Site *site, Block *block)
{
    for (; site; site = site->parent) {
        SiteState *state = site->state;
        if (state && state->function == function->function && !span_include(&state->span, block))
            return;
    }
}

void find_spans(const DebugInfo *info, FunctionState *function)
{
    for_each_block(block, function->function) {
        LocationId last = 0;
        for_each_inst(inst, block) {
            if (inst->location != last)
                note_seen(function, location_of(info, last = inst->location)->site, block);
        }
    }
    for (uint32_t i = 0; i < function->updates.count; i++) {
        const Update *update = &function->updates.items[i];
        note_seen(function, update->site, update->position->block);
        if (update->track)
            span_include(&update->track->span, update->position->block);
    }
    for_each(SiteState, state, function->sites) {
        for (uint32_t i = 0; state->span.first && i < state->site->scope->variables.count; i++) {
            Track *track = state->views[i].track;
            if (track) {
                span_include(&track->span, state->span.first);
                span_include(&track->span, state->span.last);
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
