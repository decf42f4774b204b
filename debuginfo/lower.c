/* Runs the stages of lowering as the writer asks for them. lowering.h lists the stages. */
#include "debuginfo/lowering.h"

static bool shows_variables(const Lowering *lowering)
{
    return lowering->options.detail == DETAIL_FULL && lowering->info->variables.count;
}

static void begin_module(void *context, Writer *writer)
{
    Lowering *lowering = context;
    DebugInfo *info = lowering->info;
    lowering->salvager = (Salvager){.info = info, .writer = writer, .arena = lowering->arena};
    lowering->emitter =
        (Emitter){.info = info, .writer = writer, .salvager = &lowering->salvager, .arena = lowering->arena};
    if (lowering->options.detail == DETAIL_FULL || lowering->options.keep_names)
        emit_names(info, writer);
    if (lowering->options.detail == DETAIL_NONE)
        return;
    emit_notes(info, writer);
    if (lowering->options.detail == DETAIL_FULL)
        add_stand_ins_for_globals(lowering);
    emit_begin(&lowering->emitter);
    emit_nodes(&lowering->emitter, lowering->options.detail);
    if (!shows_variables(lowering))
        return;
    lowering->functions = NEW_ARRAY(lowering->arena, FunctionState, info->module->functions.count);
    for (uint32_t i = 0; i < info->module->functions.count; i++)
        lowering->functions[i].function = info->module->functions.items[i];
    find_updates(lowering);
    choose_layouts(lowering);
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

static Lowered lower(DebugInfo *info, LowerOptions options)
{
    Lowering lowering = {.info = info, .options = options, .arena = info->arena};
    Annotator annotator = {.context = &lowering, .begin_module = begin_module};
    if (options.detail != DETAIL_NONE && (info->locations.count > 1 || info->dialect != DIALECT_NONE)) {
        annotator.before_function = before_function;
        annotator.before_inst = before_inst;
    }
    Written module = write_module(info->module, &annotator);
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
