/* Keeps lowering's work and output in proportion to the module.
 *
 * To show every variable everywhere can cost a product: variables times joins, or a struct's members times the inlined
 * calls that see it. So a run is metered. Nearly every module stays within the budget, and is exact. Once the budget is
 * exceeded, the run goes on only to learn who is to blame: each variable and layout is worked on until it has spent its
 * share, which is a multiple of its own updates. A second run abridges those that overspent, and then as many others as
 * it takes for the entries to fit. What the rest cost does not depend on them, so the second run needs no meter. */
#include "debuginfo/lower/lowering.h"

enum {
    /* The budget. A unit is an instruction of the input or the output. For work, an update counts as one too.
     * The input's own entries are always allowed. */
    ENTRIES_PER_HUNDRED_UNITS = 70,
    FREE_ENTRIES = 512,
    WORK_PER_UNIT = 12,
    FREE_WORK = 1 << 15,

    /* An account's share. */
    SHARE_PER_UPDATE = 32 * COST_OF_FACT,
    SHARE_PER_SLOT = 4 * COST_OF_FACT,

    DENSITY_SCALE = 256,
};

void budget_begin(Lowering *lowering)
{
    uint64_t units = lowering->size;
    for (uint32_t i = 0; i < lowering->info->module->functions.count; i++)
        units += lowering->functions[i].updates.count;
    lowering->budget = (LoweringBudget){.most_work = FREE_WORK + WORK_PER_UNIT * units,
                                        .most_entries = FREE_ENTRIES + lowering->info->input_entries +
                                                        (uint64_t)ENTRIES_PER_HUNDRED_UNITS *
                                                            (lowering->size - lowering->info->input_entries) / 100};
    for (uint32_t i = 0; i < lowering->info->module->functions.count; i++) {
        const FunctionState *function = &lowering->functions[i];
        for (uint32_t k = 0; k < function->updates.count; k++) {
            const Update *update = &function->updates.items[k];
            if (!update->track)
                continue;
            Layout *layout = track_layout(update->track);
            uint64_t share =
                SHARE_PER_UPDATE + (layout->account.share ? 0 : (uint64_t)SHARE_PER_SLOT * layout->slots.count);
            layout->account.share += share;
            update->track->owner->variable->account.share += share;
        }
        /* A parameter or a global may have no update of its own, and yet must be stated in each copy. */
        for_each(SiteState, state, function->sites) {
            for_each(Variable, variable, state->site->scope->variables)
                variable->account.share += SHARE_PER_UPDATE;
        }
    }
}

static bool is_overspent(WorkQuota account)
{
    return account.spent > account.share;
}

/* The entries for each place where a debugger could stop and show the variable. */
static uint32_t density_of(const Variable *variable)
{
    uint64_t density = (uint64_t)variable->entries * DENSITY_SCALE / (variable->scope->clock + 1);
    return density < UINT32_MAX ? (uint32_t)density : UINT32_MAX;
}

void budget_settle(Lowering *lowering)
{
    const DebugInfo *info = lowering->info;
    uint64_t *order = arena_alloc_raw(lowering->arena, info->variables.count * sizeof *order);
    uint32_t count = 0;
    for (uint32_t i = 0; i < info->variables.count; i++) {
        Variable *variable = info->variables.items[i];
        if (!variable->layout)
            continue;
        Layout *layout = layout_of(lowering, variable);
        layout->is_abridged = is_overspent(layout->account);
        variable->is_abridged = layout->is_abridged || is_overspent(variable->account);
        if (!variable->is_abridged)
            order[count++] = (uint64_t)density_of(variable) << 32 | i;
    }
    sort_keys(lowering->arena, order, count);

    /* Half of the entries are left for abridged variables. */
    uint64_t room = lowering->budget.most_entries / 2;
    for (uint32_t i = 0; i < count; i++) {
        Variable *variable = info->variables.items[(uint32_t)order[i]];
        variable->is_abridged = variable->entries > room;
        room -= variable->is_abridged ? 0 : variable->entries;
    }
    lowering->budget.is_settled = true;
}
