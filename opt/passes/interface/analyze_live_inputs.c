/* Finds the input locations and built-ins that the module reads, for dead-output-stores on the stage before it. It
 * changes nothing. The answer goes in the job's result, and in a remark that spells it as that pass's options. */
#include "opt/analysis/live_outputs.h"
#include "opt/analysis/pointers.h"

static void add_reads(Pass *pass, const StageVariable *input, Footprint *live)
{
    /* A passthrough input is what its geometry shader emits. */
    if (pointer_has_decoration(input->variable, SpvDecorationPassthroughNV)) {
        Footprint whole = footprint_of_variable(input);
        footprint_add(live, &whole);
    }
    StageAccesses accesses = {0};
    collect_stage_accesses(pass->scratch, input, &accesses);
    for (uint32_t i = 0; i < accesses.count; i++)
        footprint_add(live, &accesses.items[i].footprint);
}

static Footprint find_live_inputs(Pass *pass)
{
    Footprint live = {0};
    IdNumbers seen_in = {0}; /* one more than the last execution model for which a variable was looked at */
    for_each(Inst, entry, pass->module->entry_points) {
        /* The rasterizer, which comes between, reads them. */
        if (literal(entry, 0) == SpvExecutionModelFragment)
            live.built_ins = ALL_OPTIONAL_BUILT_INS;
        for_each_operand(listing, entry) {
            StageVariable input;
            if (describe_listed_variable(listing, SpvStorageClassInput, &input)) {
                if (number_get(&seen_in, input.variable) != input.model + 1)
                    add_reads(pass, &input, &live);
                number_set(pass->scratch, &seen_in, input.variable, input.model + 1);
            } else if (listing->def && listing->def->op == OP_UNTYPED_VARIABLE &&
                       storage_class(listing->def) == SpvStorageClassInput) {
                footprint_add_locations(&live, 0, MOST_LOCATIONS);
                live.built_ins = ALL_OPTIONAL_BUILT_INS;
            }
        }
    }
    return live;
}

static void run(Pass *pass)
{
    Module *module = pass->module;
    Footprint live = find_live_inputs(pass);
    Words locations = {0};
    Words built_ins = {0};
    for (uint32_t location = 0; location < MOST_LOCATIONS; location++) {
        if (footprint_has_location(&live, location))
            vec_push(module->arena, locations, location);
    }
    for (uint32_t i = 0; i < OPTIONAL_BUILT_INS; i++) {
        if (live.built_ins >> i & 1)
            vec_push(module->arena, built_ins, optional_built_ins[i].built_in);
    }
    *pass->live_inputs = (LiveInputs){true, locations.items, locations.count, built_ins.items, built_ins.count};
    job_warn(module->job, "live-inputs", NO_WORD_OFFSET,
             "the stage before needs --live-built-ins=%s --live-locations=%s",
             live_built_ins_text(pass->scratch, &live), live_locations_text(pass->scratch, &live))
        ->severity = SEVERITY_REMARK;
}

const PassInfo pass_analyze_live_inputs = {
    .name = "analyze-live-inputs",
    .summary = "Report the input locations and built-ins that are read, for dead-output-stores",
    .run = run,
    .is_essential = true,
};
