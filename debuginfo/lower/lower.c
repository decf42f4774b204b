/* Runs the stages of lowering as the writer asks for them. lowering.h lists the stages. */
#include "debuginfo/lower/lowering.h"

static bool shows_variables(const Lowering *lowering)
{
    return lowering->options.detail == DETAIL_FULL && lowering->info->variables.count;
}

static void plan_variables(Lowering *lowering)
{
    DebugInfo *info = lowering->info;
    remove_dropped_variables(info);
    read_only_init(&lowering->salvager.read_only, lowering->arena, lowering->options.read_only_variables);
    lowering->functions = NEW_ARRAY(lowering->arena, FunctionState, info->module->functions.count);
    for (uint32_t i = 0; i < info->module->functions.count; i++)
        lowering->functions[i].function = info->module->functions.items[i];
    lowering->size = info->input->items.count + writer_real_insts(lowering->emitter.writer).count;
    lowering->spare_parts = lowering->size;
    find_updates(lowering);
    choose_layouts(lowering);
    budget_begin(lowering);
}

static void begin_module(void *context, Writer *writer)
{
    Lowering *lowering = context;
    DebugInfo *info = lowering->info;
    bool is_planned = lowering->functions != NULL;
    lowering->salvager.writer = writer;
    lowering->emitter = (Emitter){.info = info,
                                  .writer = writer,
                                  .salvager = &lowering->salvager,
                                  .arena = lowering->arena,
                                  .default_of = lowering->options.default_of};
    if (lowering->options.detail == DETAIL_FULL || lowering->options.keep_names)
        emit_names(info, writer);
    if (lowering->options.detail == DETAIL_NONE)
        return;
    emit_notes(info, writer);
    if (lowering->options.detail == DETAIL_FULL && !is_planned)
        add_stand_ins_for_globals(info);
    emit_begin(&lowering->emitter);
    emit_nodes(&lowering->emitter, lowering->options.detail);
    if (shows_variables(lowering) && !is_planned)
        plan_variables(lowering);
}

static void before_function(void *context, Function *function)
{
    Lowering *lowering = context;
    emit_function_line(&lowering->emitter, function);
    if (shows_variables(lowering))
        show_begin_function(lowering, &lowering->functions[lowering->functions_written++]);
}

static void before_inst(void *context, Inst *inst)
{
    Lowering *lowering = context;
    Emitter *emitter = &lowering->emitter;
    Block *block = inst->block;
    const Location *location = location_of(lowering->info, inst->location);
    /* A stub has no location, and stays in the scope of the code above it. */
    const Site *site = block->reachable ? location->site : emitter->site;
    if (!inst->prev) {
        emitter->site = NULL;
        emitter->at_block_start = true;
        if (block->index)
            emitter->line = (Location){0};
        else
            emit_definition(emitter, block->function);
    }
    if (shows_variables(lowering))
        show_before_inst(lowering, inst);
    emit_scope(emitter, site);
    emit_line(emitter, location);
}

static void forget_view(View *view)
{
    *view = (View){.variable = view->variable, .site = view->site, .track = view->track};
    if (view->track) {
        view->track->slots = NULL;
        view->track->subscribers = NULL;
    }
}

/* Tracks, updates and layouts stay for the next run. */
static void forget_what_was_shown(Lowering *lowering)
{
    for (uint32_t i = 0; i < lowering->functions_written; i++) {
        for_each(SiteState, state, lowering->functions[i].sites) {
            state->queue.count = 0;
            for (uint32_t k = 0; k < state->site->scope->variables.count; k++)
                forget_view(&state->views[k]);
        }
    }
    for_each(Scope, scope, lowering->info->scopes) {
        scope->shown_site = NULL;
        scope->last_inst = NULL;
        scope->shows_values = false;
    }
    for_each(Variable, variable, lowering->info->variables) {
        variable->shown = NULL;
        variable->has_shown_value = false;
    }
    lowering->functions_written = lowering->shown_variables = 0;
}

static void set_version(DebugInfo *info, bool needs_101)
{
    if (info->dialect == DIALECT_SHADER)
        info->import->text = needs_101 ? "NonSemantic.Shader.DebugInfo.101" : "NonSemantic.Shader.DebugInfo.100";
}

static Lowered lower(DebugInfo *info, LowerOptions options)
{
    Lowering lowering = {.info = info, .options = options, .arena = info->arena};
    lowering.salvager = (Salvager){.info = info, .arena = info->arena, .places = {.arena = info->arena}};
    Annotator annotator = {.context = &lowering, .begin_module = begin_module};
    if (options.detail != DETAIL_NONE && (info->location_count > 1 || info->dialect != DIALECT_NONE)) {
        annotator.before_function = before_function;
        annotator.before_inst = before_inst;
    }
    /* The import comes first, but only writing shows which types the lines alone need. */
    set_version(info, info->needs_101 && options.detail == DETAIL_FULL);
    Written module = write_module(info->module, &annotator);
    if (lowering.emitter.needs_101 && options.detail != DETAIL_FULL) {
        set_version(info, true);
        module = write_module(info->module, &annotator);
    }
    if (lowering.budget.is_exceeded) {
        budget_settle(&lowering);
        forget_what_was_shown(&lowering);
        abridge_begin(&lowering);
        module = write_module(info->module, &annotator);
    }
    return (Lowered){module, lowering.shown_variables};
}

Lowered debug_lower(DebugInfo *info, LowerOptions options)
{
    Job *job = info->module->job;
    DebugDetail asked = options.detail;
    Lowered lowered = lower(info, options);
    while (lowered.module.id_bound > ID_LIMIT && options.detail != DETAIL_NONE) {
        options.keep_names |= asked == DETAIL_FULL;
        options.detail--;
        lowered = lower(info, options);
    }
    if (lowered.module.id_bound > ID_LIMIT)
        job_fail(job, FAILURE_INVALID, "too-many-ids", NO_WORD_OFFSET, "the output needs %u ids, and SPIR-V allows %d",
                 lowered.module.id_bound, ID_LIMIT);
    if (options.detail != asked)
        job_warn(job, "debug-info-dropped", NO_WORD_OFFSET,
                 "debug info for %s was dropped, to stay within SPIR-V's %d ids",
                 options.detail == DETAIL_LINES ? "variables" : "variables and lines", ID_LIMIT);
    return lowered;
}
