#include "protocol/answer/operations.h"

#include "protocol/answer/reflection_copy.h"

#include <string.h>

static const RpcCode outcome_codes[] = {
    [OUTCOME_DONE] = RPC_OK,
    [OUTCOME_REJECTED] = RPC_MODULE_REJECTED,
    [OUTCOME_BAD_OPTIONS] = RPC_INVALID_PARAMS,
    [OUTCOME_OUT_OF_MEMORY] = RPC_LIMIT_PASSED,
    [OUTCOME_INTERNAL_ERROR] = RPC_INTERNAL_ERROR,
};

static const char *copy_text(MemoryRegion *memory, const char *text, Extras extras)
{
    return !text || extras & WITH_RAW_TEXT ? region_copy_text(memory, text)
                                           : region_copy_as_utf8(memory, span_of(text));
}

static Annotation copy_note(MemoryRegion *memory, Annotation note, Extras extras)
{
    note.message = copy_text(memory, note.message, extras);
    note.function = copy_text(memory, note.function, extras);
    note.file = copy_text(memory, note.file, extras);
    note.source_line = copy_text(memory, note.source_line, extras);
    note.instruction = copy_text(memory, note.instruction, extras);
    return note;
}

static Annotations copy_frames(MemoryRegion *memory, Frames frames, Extras extras)
{
    Annotations annotations = {frames.count > 0 ? region_allocate(memory, frames.count, sizeof(Annotation)) : NULL, 0};
    for (const Frame *frame = frames.items; annotations.items && annotations.count < frames.count; frame++) {
        Annotation note = {NULL,        frame->function, frame->file,
                           frame->line, frame->column,   .word_offset = NO_WORD_OFFSET};
        annotations.items[annotations.count++] = copy_note(memory, note, extras);
    }
    return annotations;
}

static void copy_diagnostic(DiagnosticList *list, const Diagnostic *given, Extras extras)
{
    MemoryRegion *memory = &list->memory;
    Annotation headline = {
        given->message,    NULL, given->file, given->line, given->column, given->word_offset, given->source_line,
        given->instruction};
    OwnedDiagnostic copy = {.severity = given->severity,
                            .code = region_copy_text(memory, given->code),
                            .headline = copy_note(memory, headline, extras),
                            .inlined_at = copy_frames(memory, given->inlined_at, extras)};
    copy.notes.items = given->note_count > 0 ? region_allocate(memory, given->note_count, sizeof(Annotation)) : NULL;
    for (uint32_t i = 0; copy.notes.items && i < given->note_count; i++)
        copy.notes.items[copy.notes.count++] = copy_note(memory, given->notes[i], extras);
    diagnostics_add(list, copy);
}

static void *copy_array(MemoryRegion *memory, const void *items, size_t count, size_t size)
{
    void *copy = count > 0 ? region_allocate(memory, count, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static Costs copy_costs(MemoryRegion *memory, Costs costs, Extras extras)
{
    const char **files = copy_array(memory, costs.files, costs.file_count, sizeof *files);
    for (uint32_t i = 0; files && i < costs.file_count; i++)
        files[i] = copy_text(memory, files[i], extras);
    CallCost *calls = copy_array(memory, costs.calls, costs.call_count, sizeof *calls);
    for (uint32_t i = 0; calls && i < costs.call_count; i++)
        calls[i].function = copy_text(memory, calls[i].function, extras);
    costs.files = files;
    costs.lines = copy_array(memory, costs.lines, costs.line_count, sizeof *costs.lines);
    costs.calls = calls;
    costs.misses = copy_array(memory, costs.misses, costs.miss_count, sizeof *costs.misses);
    return costs;
}

static Answer with_diagnostics(Answer answer, const Result *result, Extras extras)
{
    for (size_t i = 0; i < result->diagnostic_count; i++)
        copy_diagnostic(&answer.diagnostics, &result->diagnostics[i], extras);
    return answer_seal(answer);
}

static const char *first_error_message(const Result *result)
{
    for (size_t i = 0; i < result->diagnostic_count; i++) {
        if (result->diagnostics[i].severity == SEVERITY_ERROR)
            return result->diagnostics[i].message;
    }
    return "the module could not be optimized";
}

Answer failure_to_answer(const Result *result, Extras extras)
{
    Answer error = answer_error(outcome_codes[result->outcome], "%s", first_error_message(result));
    if (result->outcome == OUTCOME_OUT_OF_MEMORY)
        error.limit = "memory";
    return with_diagnostics(error, result, extras);
}

static void add_code_hash(Answer *answer, Optimizer *optimizer)
{
    char hash[HASH_TEXT_SIZE];
    if (optimizer_code_hash(optimizer, hash))
        answer->code_hash = region_copy_text(&answer->memory, hash);
    else
        answer->memory.failed = true;
}

static void add_layout(Answer *answer, Optimizer *optimizer, bool with_reflection)
{
    const Reflection *reflection = NULL;
    answer->memory.failed |= !optimizer_reflect(optimizer, with_reflection, &reflection);
    if (reflection)
        answer->layout_hash = region_copy_text(&answer->memory, reflection->layout_hash);
    if (reflection && with_reflection)
        answer->reflection = reflection_copy(&answer->memory, reflection);
}

Answer result_to_answer(Optimizer *optimizer, const Result *result, const Options *options, Extras extras)
{
    if (result->outcome != OUTCOME_DONE)
        return failure_to_answer(result, extras);
    Answer answer = {
        .kind = RESULT_MODULE, .build_id = optimizer_build_id(), .cache_use = CACHE_MISSED, .stats = result->stats};
    Span passes = {(const char *)result->stats.passes, result->stats.pass_count * sizeof(PassStats)};
    answer.stats.passes = (const void *)region_copy(&answer.memory, passes).data; /* their names are static */
    answer.stats.costs = copy_costs(&answer.memory, result->stats.costs, extras);
    bool borrows = extras & WITH_BORROWED_MODULES;
    answer.module = borrows ? result->module : region_copy(&answer.memory, result->module);
    answer.debug_module = borrows ? result->debug_module : region_copy(&answer.memory, result->debug_module);
    if (result->module.data && (extras & WITH_CODE_HASH || options->debug_info == DEBUG_INFO_SPLIT))
        add_code_hash(&answer, optimizer);
    if (extras & WITH_LAYOUT_HASH || options->reflection)
        add_layout(&answer, optimizer, options->reflection);
    if (result->debug_module.data && extras & WITH_DEBUG_HASH) {
        char hash[HASH_TEXT_SIZE];
        sha256_hex(result->debug_module, hash);
        answer.debug_hash = region_copy_text(&answer.memory, hash);
    }
    return with_diagnostics(answer, result, extras);
}

/* That a module is invalid is what the caller wanted to know, so it is a result and not an error. */
static Answer verdict_to_answer(const Result *result, Extras extras)
{
    if (result->outcome != OUTCOME_DONE && result->outcome != OUTCOME_REJECTED)
        return failure_to_answer(result, extras);
    Answer answer = {
        .kind = RESULT_VERDICT, .is_valid = result->outcome == OUTCOME_DONE, .build_id = optimizer_build_id()};
    return with_diagnostics(answer, result, extras);
}

Answer operation_to_answer(Optimizer *optimizer, Operation operation, Span input, const Options *options, Extras extras)
{
    if (operation == OPERATION_VALIDATE)
        return verdict_to_answer(optimizer_validate(optimizer, input, options), extras);
    if (operation == OPERATION_LINT)
        return verdict_to_answer(optimizer_lint(optimizer, input, options), extras);
    return result_to_answer(optimizer, optimizer_run(optimizer, input, options), options, extras);
}

Answer symbolize_to_answer(Optimizer *optimizer, Span twin, const SymbolQuery *query)
{
    const Result *result = optimizer_symbolize(optimizer, twin, query);
    if (result->outcome != OUTCOME_DONE)
        return failure_to_answer(result, WITHOUT_EXTRAS);
    Answer answer = {.kind = RESULT_SYMBOLS, .build_id = optimizer_build_id(), .symbol_count = query->place_count};
    OwnedSymbol *symbols = region_allocate(&answer.memory, query->place_count, sizeof *symbols);
    for (size_t i = 0; symbols && i < query->place_count; i++) {
        symbols[i] = (OwnedSymbol){query->places[i], region_copy_text(&answer.memory, result->symbols[i].opcode),
                                   copy_frames(&answer.memory, result->symbols[i].frames, WITHOUT_EXTRAS)};
    }
    answer.symbols = symbols;
    if (!query->is_unsplit)
        add_code_hash(&answer, optimizer);
    return answer_seal(answer);
}

bool accepts_build_id(const char *wanted, Answer *refusal)
{
    if (!wanted || strcmp(wanted, optimizer_build_id()) == 0)
        return true;
    *refusal = answer_wrong_build(optimizer_build_id(), wanted);
    return false;
}
