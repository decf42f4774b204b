/* Removes the stores to outputs that the next stage does not read, as the options tell. The variables stay, so the two
 * stages still match.
 *
 * Left alone: what the shader itself reads back, what transform feedback captures, a store that is partly live, and
 * any stage but vertex, tessellation and geometry. */
#include "opt/analysis/live_outputs.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"

static void check_one_stage(const Pass *pass)
{
    const Inst *first = NULL;
    for_each(Inst, entry, pass->module->entry_points) {
        if (!is_vertex_processing(literal(entry, 0)))
            continue;
        if (first && literal(first, 0) != literal(entry, 0))
            pass_refuse(pass, entry,
                        "the live outputs are those of one stage, and the module has entry points of several; "
                        "compile each stage to a module of its own");
        first = entry;
    }
}

static bool is_write(const Operand *use)
{
    return (use->user->op == SpvOpStore || use->user->op == SpvOpCopyMemory) && operand_index(use) == 0;
}

static void remove_dead_stores(Pass *pass, const StageVariable *output, Footprint live)
{
    StageAccesses accesses = {0};
    collect_stage_accesses(pass->scratch, output, &accesses);
    for (uint32_t i = 0; i < accesses.count; i++) {
        if (!is_write(accesses.items[i].use))
            footprint_add(&live, &accesses.items[i].footprint);
    }
    for (uint32_t i = 0; i < accesses.count; i++) {
        const StageAccess *access = &accesses.items[i];
        Inst *store = access->use->user;
        Inst *pointer = access->use->def;
        if (!is_write(access->use) || footprints_overlap(&access->footprint, &live) || is_pinned_access(store) ||
            pointer_has_decoration(pointer, SpvDecorationOffset) || !pass_step(pass))
            continue;
        edit_erase(pass, store);
        edit_erase_if_unused(pass, pointer);
    }
}

static void run(Pass *pass)
{
    Module *module = pass->module;
    if (!pass->options->live_locations && !pass->options->live_built_ins)
        return;
    check_one_stage(pass);
    Footprint live = live_outputs_parse(module->job, pass->options);
    for_each_global(global, module) {
        StageVariable output;
        if (describe_stage_variable(global, SpvStorageClassOutput, &output) && is_vertex_processing(output.model))
            remove_dead_stores(pass, &output, live);
    }
}

const PassInfo pass_dead_output_stores = {
    .name = "dead-output-stores",
    .summary = "Remove stores to outputs that --live-locations and --live-built-ins leave out",
    .run = run,
    .is_essential = true,
};
