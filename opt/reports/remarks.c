#include "opt/reports/remarks.h"

#include "debuginfo/query/costs.h"
#include "debuginfo/query/declarations.h"
#include "debuginfo/query/frames.h"
#include "debuginfo/query/nearest_line.h"
#include "debuginfo/query/source_names.h"
#include "opt/analysis/loops.h"
#include "opt/analysis/pointers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A chain costs its length for each remark in it, so one that inlining has made longer is cut. */
    MOST_CALLERS = 32,
    MOST_COPIES_FOLLOWED = 16,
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
    Misses weights;
    IdNumbers function_sizes;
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

static Remark remark_on(const Remarks *remarks, const Inst *subject, const char *code, const char *message)
{
    if (!subject || !subject->block)
        return (Remark){code, message, subject, NULL, 0};
    return (Remark){code, message, subject, &subject->block->function->def,
                    debug_nearest_line(remarks->describer.info, subject)};
}

void remark_done(Pass *pass, const Inst *subject, const char *code, const char *format, ...)
{
    Remarks *remarks = pass->remarks;
    if (!remarks)
        return;
    va_list arguments;
    va_start(arguments, format);
    Remark remark = remark_on(remarks, subject, code, arena_vformat(remarks->arena, format, arguments));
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
    Remark remark = remark_on(remarks, subject, code, arena_vformat(remarks->arena, format, arguments));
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

const char *remark_members(Pass *pass, const Inst *pointer)
{
    bool is_direct = pointer->op == SpvOpAccessChain && is_variable(arg(pointer, 0));
    const char *members = pass->remarks && is_direct ? describe_members(&pass->remarks->describer, pointer) : NULL;
    return members ? arena_format(pass->remarks->arena, " (`%.200s`)", members) : "";
}

const char *remark_line(Pass *pass, const Inst *inst)
{
    Diagnostic place = {0};
    if (pass->remarks)
        debug_locate(pass->debug, debug_nearest_line(pass->debug, inst), &place);
    return place.line ? arena_format(pass->remarks->arena, " at line %u", place.line) : "";
}

static uint32_t list_length(InstList list)
{
    uint32_t length = 0;
    for_each_in_list(inst, list)
        length++;
    return length;
}

static uint32_t block_length(const Block *block)
{
    uint32_t length = 1 + list_length(block->phis) + list_length(block->body);
    /* The writer adds a stub, of a label and a terminator, for a target that cannot be reached. */
    if (block->merge_inst)
        length += 1 + 2 * !block->merge + 2 * (is_loop_header(block) && !block->continue_target);
    return length;
}

static uint32_t function_length(const Function *function)
{
    uint32_t length = 2 + list_length(function->parameters) + list_length(function->variables);
    for_each_block(block, function)
        length += block_length(block);
    return length;
}

uint32_t count_instructions(const Module *module)
{
    uint32_t count = 0;
    for_each_function(function, module)
        count += function_length(function);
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

static const Inst *first_user(const Inst *variable)
{
    const Inst *first = NULL;
    for_each_use(use, variable) {
        if (use->user->block && (!first || use->user->word_offset < first->word_offset))
            first = use->user;
    }
    return first;
}

static bool selects_part(const Inst *value)
{
    return value->op == SpvOpCompositeExtract || is_access_chain(value);
}

/* A compiler copies a value to a temporary to index it or to pass it on. Only the value can have a name. */
static const char *describe_temporary(Remarks *remarks, const Inst *user)
{
    bool is_part = false;
    const Inst *value = user && user->op == SpvOpStore ? arg(user, 1) : NULL;
    for (uint32_t steps = 0; value && !is_constant(value) && steps < MOST_COPIES_FOLLOWED; steps++) {
        const char *name = describe_name(&remarks->describer, value);
        if (name)
            return arena_format(remarks->arena, "a copy of %s`%.100s`", is_part ? "part of " : "", name);
        is_part |= selects_part(value);
        bool copies = value->op == SpvOpLoad || value->op == SpvOpCopyObject || value->op == SpvOpCopyLogical;
        value = copies || selects_part(value) ? arg(value, 0) : NULL;
    }
    return "a temporary";
}

static Remark name_variable(Remarks *remarks, Remark remark)
{
    DebugInfo *debug = remarks->describer.info;
    const Inst *whole = debug_whole_variable(debug, remark.subject);
    const Declaration *declaration = map_get(&remarks->declarations, whole);
    const char *name = declaration && declaration->name ? declaration->name : describe_name(&remarks->describer, whole);
    const Inst *user = first_user(remark.subject);
    if (declaration)
        remark.location = declaration->location;
    else if (user)
        remark.location = debug_nearest_line(debug, user);

    Diagnostic place = {0};
    debug_locate(debug, remark.location, &place);
    const char *part = whole == remark.subject ? "" : "part of ";
    if (name) {
        remark.message = arena_format(remarks->arena, "%s`%.100s` %s", part, name, remark.message);
    } else if (place.line) {
        remark.message = arena_format(remarks->arena, "%s %s", describe_temporary(remarks, user), remark.message);
        remark.subject = NULL; /* so the temporaries of one expression make one remark */
    } else {
        remark.message =
            arena_format(remarks->arena, "%s%s %s", part, describe(&remarks->describer, whole), remark.message);
    }
    return remark;
}

/* `instructions` is the size of what the optimization would have changed. */
static void report_if_missed(Remarks *remarks, const Inst *inst, uint32_t instructions)
{
    Probe probe;
    uint32_t place = number_get(&remarks->last_miss, inst);
    if (!place)
        place = find_miss_by_origin(remarks, inst, &probe);
    if (!place)
        return;
    const Remark *miss = &remarks->misses.items[place - 1];
    Remark remark = remark_on(remarks, inst, miss->code, miss->message);
    if (is_variable(inst))
        remark = name_variable(remarks, remark);
    report(remarks, remark);
    vec_push(remarks->arena, remarks->weights, (Miss){remark.location, instructions});
}

static uint32_t callee_length(Remarks *remarks, const Inst *call)
{
    Inst *callee = arg(call, 0);
    if (!number_get(&remarks->function_sizes, callee))
        number_set(remarks->arena, &remarks->function_sizes, callee, function_length(as_function(callee)));
    return number_get(&remarks->function_sizes, callee);
}

static void report_surviving_misses(Remarks *remarks, Function *function)
{
    if (!function->blocks.count)
        return;
    Uses uses = {0};
    for_each_variable(variable, function) {
        uses.count = 0;
        collect_pointer_uses(remarks->arena, variable, &uses);
        report_if_missed(remarks, variable, uses.count);
    }
    Loops loops = find_loops(remarks->arena, function);
    for_each(Loop, loop, loops) {
        uint32_t length = 0;
        for_each(Block, block, loop->blocks)
            length += block_length(block);
        report_if_missed(remarks, loop->header->merge_inst, length);
    }
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            if (inst->op == SpvOpFunctionCall)
                report_if_missed(remarks, inst, callee_length(remarks, inst));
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

void remarks_finish(Remarks *remarks, Stats *stats)
{
    remarks->describer.knows_variables = false; /* the code has stopped changing */
    remarks->declarations = debug_declarations(remarks->describer.info, remarks->globals);
    for (uint32_t i = 0; i < remarks->done.count; i++)
        report_done(remarks, remarks->done.items[i]);
    for_each_function(function, remarks->module)
        report_surviving_misses(remarks, function);
    stats->costs = debug_costs(remarks->describer.info, remarks->weights);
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
