#include "opt/runner.h"

#include "debuginfo/debuginfo.h"
#include "opt/reports/remarks.h"
#include "spirv/invariants/invariants.h"
#include "spirv/ir/print.h"

#include <inttypes.h>

Runner runner_begin(Module *module, DebugInfo *debug, const Options *options, const Observer *observer,
                    PassTables *tables)
{
    return (Runner){
        .module = module,
        .debug = debug,
        .options = options,
        .observer = observer,
        .remarks = options->remarks ? remarks_begin(module, debug) : NULL,
        .tables = tables,
        .rewrites_left = options->rewrite_limit.is_set ? options->rewrite_limit.value : UINT64_MAX,
        .instructions = options->remarks ? count_instructions(module) : 0,
    };
}

static const char *name_of(const void *debug, const Inst *inst)
{
    return debug_name(debug, inst);
}

static void show_module(const Runner *runner, const char *next_pass)
{
    const Observer *observer = runner->observer;
    if (!observer->show_module)
        return;
    observer_enter_stage(observer, NULL);
    ArenaMark mark = arena_mark(runner->module->scratch);
    observer->show_module(observer->context, next_pass, print_module(runner->module, (Namer){name_of, runner->debug}));
    arena_rewind(runner->module->scratch, mark);
}

static const void *tables_for(const Runner *runner, const Step *step)
{
    PassTables *tables = runner->tables;
    if (!step->pass->make_tables)
        return NULL;
    if (setjmp(tables->owner.on_failure))
        job_fail(runner->module->job, FAILURE_MEMORY, "out-of-memory", NO_WORD_OFFSET, "%s",
                 tables->owner.error_message);
    if (!tables->by_pass)
        tables->by_pass = NEW_ARRAY(&tables->owner.arena, const void *, pipeline_pass_count());
    if (!tables->by_pass[step->pass_index])
        tables->by_pass[step->pass_index] = step->pass->make_tables(&tables->owner.arena);
    return tables->by_pass[step->pass_index];
}

static void run_step(Runner *runner, const Step *step)
{
    Module *module = runner->module;
    Pass pass = {.module = module,
                 .options = runner->options,
                 .debug = runner->debug,
                 .remarks = runner->remarks,
                 .scratch = module->scratch,
                 .tables = tables_for(runner, step),
                 .live_inputs = &runner->live_inputs,
                 .rewrites_allowed = runner->rewrites_left};
    memcpy(pass.settings, step->settings, sizeof pass.settings);
    show_module(runner, step->pass->name);
    observer_enter_stage(runner->observer, step->pass->name);
    runner->running = step->pass->name;
    ArenaMark mark = arena_mark(pass.scratch);
    step->pass->run(&pass);
    arena_rewind(pass.scratch, mark);
    if (pass.rewrites)
        prefetch_refresh(module);
    if (runner->options->validate_after_all) {
        observer_enter_stage(runner->observer, "verify");
        check_invariants_after_pass(module);
    }
    runner->running = NULL;

    uint32_t before = runner->instructions;
    runner->instructions = runner->remarks ? count_instructions(module) : 0;
    runner->rewrites_left -= pass.rewrites;
    vec_push(module->arena, runner->stats, (PassStats){step->pass->name, pass.rewrites, before, runner->instructions});
}

void runner_advance(Runner *runner, Pipeline pipeline, uint32_t end)
{
    while (runner->stats.count < end)
        run_step(runner, &pipeline.steps.items[runner->stats.count]);
}

static void report_last_rewrite(const Runner *runner, uint64_t limit)
{
    Job *job = runner->module->job;
    uint64_t total = 0;
    uint32_t step = 0;
    while (step < runner->stats.count && total < limit)
        total += runner->stats.items[step++].rewrites;
    Diagnostic *remark;
    if (!limit)
        remark = job_warn(job, "rewrite-limit", NO_WORD_OFFSET, "no rewrite was allowed");
    else if (total < limit)
        remark = job_warn(job, "rewrite-limit", NO_WORD_OFFSET,
                          "the limit was not reached: the pipeline makes %" PRIu64 " rewrites", total);
    else
        remark = job_warn(job, "rewrite-limit", NO_WORD_OFFSET,
                          "rewrite %" PRIu64 ", the last allowed, was made by %s, which is pass %u of %u", limit,
                          runner->stats.items[step - 1].name, step, runner->stats.count);
    remark->severity = SEVERITY_REMARK;
}

void runner_finish(Runner *runner, Pipeline pipeline)
{
    runner_advance(runner, pipeline, pipeline.steps.count);
    show_module(runner, NULL);
    if (runner->options->rewrite_limit.is_set)
        report_last_rewrite(runner, runner->options->rewrite_limit.value);
}
