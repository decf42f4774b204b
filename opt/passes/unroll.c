/* Unrolls loops fully: those with the Unroll hint, and the others where the code shrinks. The loop is first run on its
 * constants, which gives the trips, and for each trip the values and branches that fold. The copies are folded as they
 * are made, so an inner loop whose bounds depend on the outer counter is unrolled in the next round.
 *
 * A driver reads the hint too, and spends less on a loop that it unrolls after its own first clean-up. So `selective`
 * leaves it the hinted loops that would grow much or copy an inner loop, unless the function needs constants.
 *
 * The copies stand in a loop that never repeats, which gives their breaks somewhere to go, and each trip that can
 * `continue` stands in a switch without cases. Both are dissolved where nothing needs them.
 *
 * Left alone: DontUnroll, a `continue` inside a switch, and the loops of kernels. */
#include "opt/analysis/needed_constants.h"
#include "opt/analysis/resources.h"
#include "opt/analysis/unroll_cost.h"
#include "opt/edit/edit.h"
#include "opt/reports/reasons.h"
#include "opt/transforms/phis.h"
#include "opt/transforms/structure.h"

enum {
    SETTING_HINTED,    /* the most instructions copied for one hinted loop; 0 ignores the hint */
    SETTING_UNHINTED,  /* the same for a loop that shrinks; 0 leaves those alone */
    SETTING_SELECTIVE, /* whether to leave a hinted loop to the driver, unless unrolling it here gains something */
};

enum {
    MOST_ROUNDS = 8,
    /* Nested loops multiply, so all that a function copies is limited too: to this many times the sum of the
     * settings and of its loops' sizes. */
    MOST_GROWTH = 16,
    /* The instructions that a hinted loop may add under `selective`: in any case, and to get an array out of memory. */
    MOST_ADDED = 64,
    MOST_ADDED_TO_SPLIT = 512,
};

typedef struct Unroller {
    Pass *pass;
    Aliases aliases;
    Trip trip;
    UnrollCost cost;
    Cloner cloner;
    uint64_t allowance;       /* the instructions that may still be copied in this function */
    Insts exit_phis;          /* of this round */
    const Function *searched; /* the last that was asked whether it needs constants */
    bool needs_constants;
} Unroller;

typedef struct Forecast {
    uint32_t trips;
    uint32_t size;        /* once folded */
    uint32_t exits;       /* the edges to the merge block */
    uint32_t inner_loops; /* that would stay, over all trips */
    bool is_undecided;    /* the last trip decided no branch, or did not decide whether to leave */
} Forecast;

/* Returns whether the trip decided any branch. If one decides none, neither will the next. */
static bool forecast_trip(Unroller *unroller, const Loop *loop, Forecast *forecast)
{
    bool decides = false;
    for_each(Block, block, loop->blocks) {
        if (!trip_run_block(&unroller->trip, block))
            continue;
        decides |= trip_visit(&unroller->trip, block).taken_slot != ANY_SLOT;
        forecast->size += unrolled_block_cost(&unroller->cost, block, forecast->trips == 0);
        for (uint32_t slot = 0; slot < block->succs.count; slot++)
            forecast->exits +=
                successor(block, slot) == loop->header->merge && trip_may_take(&unroller->trip, block, slot);
    }
    for_each(Block, block, loop->blocks) {
        if (block != loop->header && is_loop_header(block) && block->continue_target &&
            trip_visit(&unroller->trip, block).is_reached)
            forecast->inner_loops += !trip_bounds_loop(&unroller->trip, block);
    }
    forecast->trips++;
    return decides;
}

static bool ends_within(Unroller *unroller, const Loop *loop, uint32_t most_trips, uint32_t most_size,
                        Forecast *forecast)
{
    while (forecast->trips < most_trips) {
        bool decides = forecast_trip(unroller, loop, forecast);
        forecast->is_undecided = !decides || forecast->exits >= forecast->trips;
        if (forecast->size > most_size)
            return false;
        if (!trip_advance(&unroller->trip))
            return true;
        if (!decides)
            return false;
    }
    return false;
}

/* Whether the continue target is reached other than by running off the end of the body. */
static bool has_continues(const Block *header)
{
    const Block *target = header->continue_target;
    if (target == header)
        return false;
    for_each_pred(pred, target) {
        Block *from = pred->block;
        bool may_break = from->succs.count == 2 && successor(from, !pred->slot) == header->merge;
        if (inner_construct(from) != header || (from->succs.count > 1 && !may_break))
            return true;
    }
    return target->preds.count > 1;
}

/* A break leaves only the innermost switch. */
static bool continues_can_be_breaks(const Block *header)
{
    for_each_pred(pred, header->continue_target) {
        if (inner_breakable(pred->block) != header)
            return false;
    }
    return !header->continue_target->merge_of;
}

static bool can_pass_through_phi(const Module *module, Inst *type)
{
    return !is_storage_only(module, type) && !type_is_opaque(type);
}

/* The values that code after the loop can name. */
static Insts find_results(Arena *arena, const Loop *loop)
{
    Insts results = {0};
    for_each(Block, block, loop->blocks) {
        if (!loop->header->merge || !dominates(block, loop->header->merge))
            continue;
        for_each_phi(phi, block)
            vec_push(arena, results, phi);
        for_each_inst(inst, block) {
            if (gives_value(inst))
                vec_push(arena, results, inst);
        }
    }
    return results;
}

static bool results_can_meet(const Module *module, const Loop *loop, Insts results)
{
    for_each(Inst, result, results) {
        for_each_use(use, result) {
            if (!loop_contains(loop, use->user->block) && !can_pass_through_phi(module, result->type))
                return false;
        }
    }
    return true;
}

/* The copies have their own. One after the loop could not say which copy it means. */
static void erase_notes_on_loop(Pass *pass, const Loop *loop)
{
    for_each(Block, block, loop->blocks) {
        for (Inst *inst = block->body.first; inst; inst = inst->next) {
            if (inst->uses && !gives_value(inst))
                edit_erase_notes_on(pass, inst);
        }
    }
}

/* Each result gets a phi where the loop ends, which the copies fill in as they are connected. Even an unused one does,
 * since a variable may show it, and must show that of the trip that left. */
static void add_exit_phis(Unroller *unroller, Block *merge, Insts results)
{
    Pass *pass = unroller->pass;
    for_each(Inst, result, results) {
        Inst *phi = edit_add_phi(pass, merge, result->type);
        for_each_operand(operand, phi)
            edit_set_operand(pass, operand, result);
        edit_inherit_decoration(pass, phi, result, SpvDecorationRelaxedPrecision);
        edit_inherit_decoration(pass, phi, result, SpvDecorationNonUniform);
        vec_push(pass->scratch, unroller->exit_phis, phi);
    }
}

static void fold_value(Unroller *unroller, Inst *original)
{
    Inst *constant = trip_constant(&unroller->trip, original);
    if (constant)
        edit_replace(unroller->pass, cloner_value(&unroller->cloner, original), constant);
}

static void fold_copy(Unroller *unroller, const Loop *loop)
{
    for_each(Block, block, loop->blocks) {
        if (!trip_run_block(&unroller->trip, block))
            continue;
        for_each_phi(phi, block) {
            if (block != loop->header)
                fold_value(unroller, phi);
        }
        for_each_inst(inst, block) {
            if (inst->type)
                fold_value(unroller, inst);
        }
        uint32_t slot = trip_visit(&unroller->trip, block).taken_slot;
        if (slot != ANY_SLOT)
            edit_fold_branch(unroller->pass, cloner_block(&unroller->cloner, block), slot);
    }
}

/* Puts a copy of the loop's body on the way from `from` to the header, and returns the copy's latch. */
static Block *peel(Unroller *unroller, const Loop *loop, Block *from, Block *continue_target)
{
    Pass *pass = unroller->pass;
    Cloner *cloner = &unroller->cloner;
    Block *header = loop->header;
    cloner_begin(cloner, NULL);
    const Edge *way_in = from->succs.items;
    while (way_in->block != header)
        way_in++;
    for_each_phi(phi, header)
        cloner_substitute(cloner, phi, arg(phi, way_in->slot));
    edit_clone_blocks(cloner, loop->blocks, header->function);
    Block *start = cloner_block(cloner, header);
    if (continue_target) {
        Block *guard = edit_add_block(pass, header->function);
        edit_terminate(pass, guard, header->body.first, SpvOpSwitch, ARGS(ID(constant_uint(pass->module, 0))));
        edit_connect(pass, guard, start);
        edit_make_selection(pass, guard, cloner_block(cloner, continue_target));
        start = guard;
    }
    for (uint32_t slot = 0; slot < from->succs.count; slot++) {
        if (successor(from, slot) == header)
            edit_redirect(pass, from, slot, start);
    }
    fold_copy(unroller, loop);
    return cloner_block(cloner, loop->latch);
}

/* Hands the header's merge block to a new loop that never repeats, whose header is returned. */
static Block *enclose(Pass *pass, Block *header)
{
    /* The first landing, if one is needed, takes the roles that the header has in the constructs around it. */
    edit_preheader(pass, header);
    Block *enclosure = edit_add_landing(pass, header);
    Block *merge = header->merge;
    bool selects = header->succs.count == 2 && successor(header, 0) != successor(header, 1);
    for_each_succ(succ, header)
        selects &= succ->block != merge && succ->block != header->continue_target;
    edit_drop_merge(pass, header);
    if (selects)
        edit_make_selection(pass, header, NULL);
    edit_make_single_trip_loop(pass, enclosure, merge);
    return enclosure;
}

/* The original blocks are left unreachable. */
static void unroll(Unroller *unroller, const Loop *loop, Insts results)
{
    Pass *pass = unroller->pass;
    Block *header = loop->header;
    Block *continue_target = has_continues(header) ? header->continue_target : NULL;
    if (header->merge && is_loop_header(header->merge))
        edit_add_landing(pass, header->merge);
    uint32_t first_phi = unroller->exit_phis.count;
    add_exit_phis(unroller, header->merge, results);
    trip_start(&unroller->trip, loop);
    Block *from = enclose(pass, header);
    do
        from = peel(unroller, loop, from, continue_target);
    while (trip_advance(&unroller->trip));
    for (uint32_t i = 0; i < results.count; i++)
        edit_replace(pass, results.items[i], unroller->exit_phis.items[first_phi + i]);
    erase_notes_on_loop(pass, loop);
}

static bool leave_rolled(Pass *pass, const Loop *loop, const char *reason)
{
    if (reason)
        remark_missed(pass, loop->header->merge_inst, "not-unrolled", "not unrolled: %s", reason);
    else
        remark_unknown_trip_count(pass, loop);
    return false;
}

/* Only unrolling can make such a loop legal, so HLSL needs no hint on it. */
static bool computes_image_offset(const Pass *pass, const Loop *loop)
{
    for (uint32_t i = 0; pass->module->has_handles && i < loop->blocks.count; i++) {
        for_each_inst(inst, loop->blocks.items[i]) {
            const Operand *offset = illegal_image_offset(inst);
            if (offset && loop_contains(loop, offset->def->block))
                return true;
        }
    }
    return false;
}

static bool must_follow_hints(Unroller *unroller, const Function *function)
{
    if (!unroller->pass->settings[SETTING_SELECTIVE])
        return true;
    if (unroller->searched != function)
        unroller->needs_constants = needs_constants(function);
    unroller->searched = function;
    return unroller->needs_constants;
}

/* Why the hinted loop is better left to the driver, or NULL. */
static const char *reason_to_defer(Unroller *unroller, const Loop *loop, const Forecast *forecast, uint32_t size)
{
    uint32_t growth = unroller->cost.splits_variable ? MOST_ADDED_TO_SPLIT : MOST_ADDED;
    bool multiplies_loops = forecast->inner_loops > 1;
    if (forecast->size <= size || (!multiplies_loops && forecast->size <= size + growth) ||
        must_follow_hints(unroller, loop->header->function))
        return NULL;
    return multiplies_loops ? "it holds a loop that stays, so its hint is left to the driver"
                            : "the code would only grow, so its hint is left to the driver";
}

static bool try_unroll(Unroller *unroller, const Loop *loop)
{
    Pass *pass = unroller->pass;
    uint32_t control = literal(loop->header->merge_inst, 0);
    bool is_hinted =
        pass->settings[SETTING_HINTED] && (control & SpvLoopControlUnrollMask || computes_image_offset(pass, loop));
    uint32_t most_copied = pass->settings[is_hinted ? SETTING_HINTED : SETTING_UNHINTED];
    if (most_copied > unroller->allowance)
        most_copied = (uint32_t)unroller->allowance;
    if (control & SpvLoopControlDontUnrollMask)
        return leave_rolled(pass, loop, "the loop is marked DontUnroll");
    if (!trip_start(&unroller->trip, loop))
        return leave_rolled(pass, loop, NULL);
    if (has_continues(loop->header) && !continues_can_be_breaks(loop->header))
        return leave_rolled(pass, loop, "it has a `continue` inside a switch");
    uint32_t size = loop_size(loop, most_copied);
    Forecast forecast = {0};
    unroller->cost.splits_variable = false;
    if (!ends_within(unroller, loop, most_copied / size, is_hinted ? UINT32_MAX : size, &forecast)) {
        const char *too_large =
            is_hinted ? "the copies would pass the size limit" : "the code would grow, and no Unroll hint applies";
        if (!forecast.trips) {
            remark_too_large_to_unroll(pass, loop, "the copies would pass the size limit");
            return false;
        }
        return leave_rolled(pass, loop, forecast.is_undecided ? NULL : too_large);
    }
    const char *deferral = reason_to_defer(unroller, loop, &forecast, size);
    if (deferral)
        return leave_rolled(pass, loop, deferral);
    Insts results = find_results(pass->scratch, loop);
    if (forecast.exits > 1 && !results_can_meet(pass->module, loop, results))
        return leave_rolled(pass, loop, "a value that no phi can hold leaves it by several exits");
    if (!pass_step(pass))
        return false;
    remark_done(pass, loop->header->merge_inst, "unrolled", "loop unrolled");
    unroller->allowance -= (uint64_t)forecast.trips * size;
    unroll(unroller, loop, results);
    return true;
}

static void clean_up(Unroller *unroller, Function *function)
{
    Pass *pass = unroller->pass;
    edit_prune(pass, function);
    /* These go whatever the limit on rewrites, since some are of types that no phi may have. */
    for_each(Inst, phi, unroller->exit_phis) {
        if (!is_erased(phi) && phi->count == 1)
            edit_replace(pass, phi, arg(phi, 0));
    }
    while (unroller->exit_phis.count)
        edit_erase_if_unused(pass, vec_pop(unroller->exit_phis));
    /* The first call removes the folded selections, which may stand in the way of those around them. */
    if (dissolve_constructs(pass, function))
        dissolve_constructs(pass, function);
    remove_trivial_phis(pass, function);
    merge_block_chains(pass, function);
}

static void unroll_in(Unroller *unroller, Function *function)
{
    Pass *pass = unroller->pass;
    Loops loops = find_loops(pass->scratch, function);
    uint64_t measure = (uint64_t)pass->settings[SETTING_HINTED] + pass->settings[SETTING_UNHINTED];
    for_each(Loop, loop, loops)
        measure += loop->header->loop ? 0 : loop_size(loop, UINT32_MAX);
    unroller->allowance = MOST_GROWTH * measure;
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        const Block *last_unrolled = NULL;
        for_each(Loop, loop, loops) {
            /* A loop around one that has changed waits for the next analysis. */
            if (!loop_contains(loop, last_unrolled) && try_unroll(unroller, loop))
                last_unrolled = loop->header;
        }
        if (!last_unrolled)
            return;
        clean_up(unroller, function);
        loops = find_loops(pass->scratch, function);
    }
}

static void run(Pass *pass)
{
    Unroller unroller = {.pass = pass, .aliases = aliases_new(pass)};
    unroller.trip = trip_new(&unroller.aliases);
    unroller.cost.trip = &unroller.trip;
    cloner_init(&unroller.cloner, pass);
    for_each_defined_function(function, pass->module)
        unroll_in(&unroller, function);
}

const PassInfo pass_unroll = {
    .name = "unroll",
    .summary = "Fully unroll hinted loops, and loops that shrink by it",
    .run = run,
    .settings = {[SETTING_HINTED] = {"hinted", 32768},
                 [SETTING_UNHINTED] = {"unhinted", 2048},
                 [SETTING_SELECTIVE] = {"selective", 0}},
};
