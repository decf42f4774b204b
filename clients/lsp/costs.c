#include "clients/lsp/costs.h"

#include "base/allocate.h"
#include "opt/reports/census.h"

#include <stdlib.h>

typedef struct Counting {
    const Sources *sources;
    const BuildResult *built;
    Costs costs;
} Counting;

static void count_lines(Counting *counting, const CensusFile *counted)
{
    char *path = built_source_path(counting->built, counted->name);
    const SourceFile *file = sources_find(counting->sources, path);
    free(path);
    for (uint32_t i = 0; file && i < counted->counts.count; i++) {
        LineCount count = counted->counts.items[i];
        if (count.line <= file->line_count)
            counting->costs.files[file - counting->sources->files].lines[count.line] += count.instructions;
    }
}

static void find_functions(FileCosts *costs, const SourceFile *file)
{
    Lexer lexer = {.rest = buffer_span(&file->text)};
    for (SourceFunction function; next_function(&lexer, &function);) {
        costs->functions = reallocate(costs->functions, ++costs->function_count * sizeof *costs->functions);
        FunctionCost *cost = &costs->functions[costs->function_count - 1];
        *cost = (FunctionCost){.source = function};
        for (uint32_t line = function.name.line; line <= function.last_line && line <= file->line_count; line++)
            cost->own += costs->lines[line];
    }
}

static bool is_overloaded(const Costs *costs, const FunctionCost *function)
{
    Span name = function->source.name.text;
    for (const FileCosts *file = costs->files; file < costs->files + costs->count; file++) {
        for (size_t i = 0; i < file->function_count; i++) {
            Span other = file->functions[i].source.name.text;
            if (other.data != name.data && spans_equal(other, name))
                return true;
        }
    }
    return false;
}

/* Calls also hold the instructions that have no line. They go by name, so an overload keeps the sum of its lines. */
static void count_calls(const Costs *costs, FunctionCost *function, const Census *census, const uint32_t *totals)
{
    FunctionCost counted = {.source = function->source};
    for (uint32_t i = 0; i < census->calls.count; i++) {
        const CensusCall *call = &census->calls.items[i];
        if (call->function && span_equals(function->source.name.text, call->function)) {
            counted.own += call->instructions;
            counted.with_inlined += totals[i];
            counted.inlined_copies += call->caller != NO_CALLER;
        }
    }
    if (counted.with_inlined > 0 && !is_overloaded(costs, function))
        *function = counted;
}

static void read_census(void *context, const Census *census)
{
    Counting *counting = context;
    const Sources *sources = counting->sources;
    Costs *costs = &counting->costs;
    if (census->files.count == 0)
        return;
    *costs = (Costs){allocate(sources->count * sizeof *costs->files), sources->count};
    for (size_t i = 0; i < sources->count; i++)
        costs->files[i].lines = allocate((sources->files[i].line_count + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < census->files.count; i++)
        count_lines(counting, &census->files.items[i]);
    for (size_t i = 0; i < sources->count; i++)
        find_functions(&costs->files[i], &sources->files[i]);

    uint32_t *totals = allocate((census->calls.count + 1) * sizeof *totals);
    for (uint32_t i = census->calls.count; i-- > 0;) {
        const CensusCall *call = &census->calls.items[i];
        totals[i] += call->instructions;
        if (call->caller != NO_CALLER)
            totals[call->caller] += totals[i];
    }
    for (FileCosts *file = costs->files; file < costs->files + costs->count; file++) {
        for (size_t i = 0; i < file->function_count; i++)
            count_calls(costs, &file->functions[i], census, totals);
    }
    free(totals);
}

Costs count_costs(const Sources *sources, const BuildResult *built)
{
    Counting counting = {.sources = sources, .built = built};
    take_census(built->answer->module, read_census, &counting);
    return counting.costs;
}

void costs_free(Costs *costs)
{
    for (size_t i = 0; i < costs->count; i++) {
        free(costs->files[i].lines);
        free(costs->files[i].functions);
    }
    free(costs->files);
    *costs = (Costs){0};
}
