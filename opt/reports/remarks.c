#include "opt/reports/remarks.h"

#include "debuginfo/query/declarations.h"
#include "debuginfo/query/frames.h"
#include "debuginfo/query/source_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A chain costs its length for each remark in it, so one that inlining has made longer is cut. */
    MOST_CALLERS = 32,
};

typedef struct Remark {
    const char *code;
    const char *message;
    const Inst *subject; /* or NULL */
    const Inst *function;
    LocationId location;
} Remark;

struct Remarks {
    Module *module;
    Arena *arena;
    Describer describer;
    VEC(Remark) done;
    VEC(Remark) misses;
    IdNumbers last_miss;    /* by subject, one more than an index */
    Table misses_by_origin; /* the same by word offset, which copies share */
    Declarations globals;
    IdMap declarations;
    VEC(Diagnostic) found;
};

Remarks *remarks_begin(Module *module, struct DebugInfo *debug)
{
    Remarks *remarks = NEW(module->arena, Remarks);
    *remarks = (Remarks){.module = module, .arena = module->arena, .describer.info = debug};
    remarks->globals = debug_global_declarations(debug);
    /* The describer is asked only about functions and globals, so it needs no index of code that is changing. */
    remarks->describer.knows_variables = true;
    return remarks;
}

static Remark remark_on(const Inst *subject, const char *code, const char *message)
{
    if (!subject || !subject->block)
        return (Remark){code, message, subject, NULL, 0};
    const Inst *located = subject->op == SpvOpLoopMerge ? terminator(subject->block) : subject;
    return (Remark){code, message, subject, &subject->block->function->def, located->location};
}

void remark_done(Pass *pass, const Inst *subject, const char *code, const char *format, ...)
{
    Remarks *remarks = pass->remarks;
    if (!remarks)
        return;
    va_list arguments;
    va_start(arguments, format);
    Remark remark = remark_on(subject, code, arena_vformat(remarks->arena, format, arguments));
    va_end(arguments);
    vec_push(remarks->arena, remarks->done, remark);
}

/* Leaves `probe` at the entry, if there is one. */
static uint32_t find_miss_by_origin(const Remarks *remarks, const Inst *inst, Probe *probe)
{
    *probe = table_probe(hash_mix(inst->op, inst->word_offset));
    for (uint32_t place; (place = table_next(&remarks->misses_by_origin, probe));) {
        const Inst *subject = remarks->misses.items[place - 1].subject;
        if (subject->op == inst->op && subject->word_offset == inst->word_offset)
            return place;
    }
    return 0;
}

void remark_missed(Pass *pass, const Inst *subject, const char *code, const char *format, ...)
{
    Remarks *remarks = pass->remarks;
    if (!remarks)
        return;
    va_list arguments;
    va_start(arguments, format);
    Remark remark = remark_on(subject, code, arena_vformat(remarks->arena, format, arguments));
    va_end(arguments);
    vec_push(remarks->arena, remarks->misses, remark);
    number_set(remarks->arena, &remarks->last_miss, subject, remarks->misses.count);
    Probe probe;
    if (find_miss_by_origin(remarks, subject, &probe))
        table_update(&remarks->misses_by_origin, &probe, remarks->misses.count);
    else if (subject->word_offset != NO_WORD_OFFSET)
        table_add(remarks->arena, &remarks->misses_by_origin, probe.hash, remarks->misses.count);
}

const char *remark_name(Pass *pass, const Inst *inst)
{
    return pass->remarks ? describe(&pass->remarks->describer, inst) : "";
}

const char *remark_line(Pass *pass, const Inst *inst)
{
    Diagnostic place = {0};
    if (pass->remarks)
        debug_locate(pass->debug, inst->location, &place);
    return place.line ? arena_format(pass->remarks->arena, " at line %u", place.line) : "";
}

static uint32_t list_length(InstList list)
{
    uint32_t length = 0;
    for_each_in_list(inst, list)
        length++;
    return length;
}

uint32_t count_instructions(const Module *module)
{
    uint32_t count = 0;
    for_each_function(function, module) {
        count += 2 + list_length(function->parameters) + list_length(function->variables);
        for_each_block(block, function) {
            count += 1 + list_length(block->phis) + list_length(block->body);
            /* The writer adds a stub, of a label and a terminator, for a target that cannot be reached. */
            if (block->merge_inst)
                count += 1 + 2 * !block->merge + 2 * (is_loop_header(block) && !block->continue_target);
        }
    }
    return count;
}

static void report(Remarks *remarks, Remark remark)
{
    DebugInfo *debug = remarks->describer.info;
    if (remark.subject && debug_is_wrapper_call(debug, remark.subject))
        return;
    Diagnostic diagnostic = {SEVERITY_REMARK, remark.code, remark.message,
                             .word_offset = remark.subject ? remark.subject->word_offset : NO_WORD_OFFSET};
    debug_locate(debug, remark.location, &diagnostic);
    diagnostic.source_line = describe_source_line(&remarks->describer, remark.location);
    if (remark.function) {
        Frames frames = debug_frames(debug, remark.function, &(Inst){.location = remark.location});
        diagnostic.inlined_at =
            (Frames){frames.items + 1, frames.count > MOST_CALLERS ? MOST_CALLERS : frames.count - 1};
    }
    vec_push(remarks->arena, remarks->found, diagnostic);
}

static void report_done(Remarks *remarks, Remark remark)
{
    const Declaration *declaration = remark.subject ? map_get(&remarks->declarations, remark.subject) : NULL;
    if (declaration)
        remark.location = declaration->location;
    report(remarks, remark);
}

static Remark name_variable(Remarks *remarks, Remark remark)
{
    const Inst *whole = debug_whole_variable(remarks->describer.info, remark.subject);
    const Declaration *declaration = map_get(&remarks->declarations, whole);
    const char *name = declaration && declaration->name ? arena_format(remarks->arena, "`%.100s`", declaration->name)
                                                        : describe(&remarks->describer, whole);
    remark.message =
        arena_format(remarks->arena, "%s%s %s", whole == remark.subject ? "" : "part of ", name, remark.message);
    /* The compiler's own temporaries are declared nowhere. */
    if (declaration)
        remark.location = declaration->location;
    else if (remark.subject->uses)
        remark.location = remark.subject->uses->user->location;
    return remark;
}

static void report_if_missed(Remarks *remarks, const Inst *inst)
{
    Probe probe;
    uint32_t place = number_get(&remarks->last_miss, inst);
    if (!place)
        place = find_miss_by_origin(remarks, inst, &probe);
    if (!place)
        return;
    const Remark *miss = &remarks->misses.items[place - 1];
    Remark remark = remark_on(inst, miss->code, miss->message);
    report(remarks, is_variable(inst) ? name_variable(remarks, remark) : remark);
}

static void report_surviving_misses(Remarks *remarks, const Function *function)
{
    for_each_variable(variable, function)
        report_if_missed(remarks, variable);
    for_each_block(block, function) {
        if (is_loop_header(block) && block->continue_target)
            report_if_missed(remarks, block->merge_inst);
        for_each_inst(inst, block) {
            if (inst->op == SpvOpFunctionCall)
                report_if_missed(remarks, inst);
        }
    }
}

static void report_variables(Remarks *remarks, VariableFate fate, const char *code, const char *text)
{
    Declarations variables = debug_variables_by_fate(remarks->describer.info, fate);
    for (uint32_t i = 0; i < variables.count; i++) {
        const char *name = variables.items[i].name;
        if (name && *name)
            report(remarks, (Remark){code, arena_format(remarks->arena, "`%.100s` %s", name, text),
                                     .location = variables.items[i].location});
    }
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_texts(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : !a - !b;
}

static int compare_frames(Frame a, Frame b)
{
    int order = compare_texts(a.file, b.file);
    order = order ? order : compare_numbers(a.line, b.line);
    order = order ? order : compare_numbers(a.column, b.column);
    return order ? order : compare_texts(a.function, b.function);
}

/* Zero only if the two say the same. */
static int compare_remarks(const void *first, const void *second)
{
    const Diagnostic *a = first;
    const Diagnostic *b = second;
    int order = compare_frames((Frame){NULL, a->file, a->line, a->column}, (Frame){NULL, b->file, b->line, b->column});
    order = order ? order : compare_numbers(a->word_offset, b->word_offset);
    order = order ? order : strcmp(a->message, b->message);
    order = order ? order : compare_numbers(a->inlined_at.count, b->inlined_at.count);
    for (uint32_t i = 0; !order && i < a->inlined_at.count; i++)
        order = compare_frames(a->inlined_at.items[i], b->inlined_at.items[i]);
    return order;
}

static void report_statistics(const Remarks *remarks, const Stats *stats)
{
    VEC(Annotation) notes = {0};
    for (size_t i = 0; i < stats->pass_count; i++) {
        const PassStats *pass = &stats->passes[i];
        const char *message =
            arena_format(remarks->arena, "%s: %" PRIu64 " rewrite%s, %u -> %u instructions", pass->name, pass->rewrites,
                         pass->rewrites == 1 ? "" : "s", pass->instructions_before, pass->instructions_after);
        if (pass->rewrites)
            vec_push(remarks->arena, notes, (Annotation){message, .word_offset = NO_WORD_OFFSET});
    }
    Diagnostic *remark = job_warn(remarks->module->job, "pass-statistics", NO_WORD_OFFSET, "%u instructions became %u",
                                  stats->before.instructions, stats->after.instructions);
    remark->severity = SEVERITY_REMARK;
    remark->notes = notes.items;
    remark->note_count = notes.count;
}

void remarks_finish(Remarks *remarks, const Stats *stats)
{
    remarks->declarations = debug_declarations(remarks->describer.info, remarks->globals);
    for (uint32_t i = 0; i < remarks->done.count; i++)
        report_done(remarks, remarks->done.items[i]);
    for_each_function(function, remarks->module)
        report_surviving_misses(remarks, function);
    report_variables(remarks, FATE_OPTIMIZED_AWAY, "optimized-away", "optimized away");
    report_variables(remarks, FATE_ABRIDGED, "debug-info-abridged",
                     "is shown only where it is assigned or used, to keep debug info in proportion to the code");
    report_variables(remarks, FATE_DROPPED, "debug-info-abridged",
                     "is not shown, to keep debug info in proportion to the code");

    Diagnostic *found = remarks->found.items;
    if (found)
        qsort(found, remarks->found.count, sizeof *found, compare_remarks);
    Job *job = remarks->module->job;
    for (uint32_t i = 0; found && i < remarks->found.count; i++) {
        if (!i || compare_remarks(&found[i - 1], &found[i]))
            vec_push(&job->arena, job->diagnostics, found[i]);
    }
    report_statistics(remarks, stats);
}
