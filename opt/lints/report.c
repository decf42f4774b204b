/* Gives a finding its place in the source, its call chain and its notes. */
#include "debuginfo/query/frames.h"
#include "opt/lints/linter.h"

enum {
    /* Explaining a finding may walk much of the module, so these also keep the cost linear. */
    MOST_REPORTS_PER_LINT = 50,
    MOST_CALLS = 64,
};

bool may_report(const Linter *linter, Lint lint)
{
    return lint_is_on(linter, lint) && linter->reported[lint] < MOST_REPORTS_PER_LINT;
}

static Annotation note_at(Linter *linter, const Inst *inst, const char *format, va_list arguments)
{
    Diagnostic place = {0};
    LocationId location = describe_location(&linter->describer, inst);
    debug_locate(linter->describer.info, location, &place);
    return (Annotation){
        .message = arena_vformat(linter->module->arena, format, arguments),
        .file = place.file,
        .line = place.line,
        .column = place.column,
        .word_offset = inst->word_offset,
        .source_line = describe_source_line(&linter->describer, location),
    };
}

static void add_call_chain(Linter *linter, Diagnostic *diagnostic, const Inst *inst, Insts calls)
{
    VEC(Frame) chain = {0};
    for (uint32_t depth = 0; inst && inst->block && depth <= MOST_CALLS; depth++) {
        const Function *function = inst->block->function;
        Frames frames = debug_frames(linter->describer.info, &function->def, inst);
        /* The innermost frame of all is the diagnostic's own place. */
        for (uint32_t i = depth == 0; i < frames.count; i++)
            vec_push(linter->module->arena, chain, frames.items[i]);
        inst = depth < calls.count ? calls.items[depth] : routine_of(linter, function)->first_call;
        if (inst && debug_is_wrapper_call(linter->describer.info, inst))
            break;
    }
    diagnostic->inlined_at = (Frames){chain.items, chain.count};
}

Report report(Linter *linter, Lint lint, const Inst *inst, Insts calls, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Annotation note = note_at(linter, inst, format, arguments);
    va_end(arguments);

    Diagnostic *diagnostic = job_warn(linter->module->job, lint_table[lint].code, note.word_offset, "%s", note.message);
    diagnostic->file = note.file;
    diagnostic->line = note.line;
    diagnostic->column = note.column;
    diagnostic->source_line = note.source_line;
    add_call_chain(linter, diagnostic, inst, calls);
    linter->reported[lint]++;
    return (Report){.linter = linter, .diagnostic = diagnostic};
}

void report_note(Report *report, const Inst *inst, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Annotation note = note_at(report->linter, inst, format, arguments);
    va_end(arguments);
    vec_push(report->linter->module->arena, report->notes, note);
    report->diagnostic->notes = report->notes.items;
    report->diagnostic->note_count = report->notes.count;
}
