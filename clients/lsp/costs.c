#include "clients/lsp/costs.h"

#include "base/allocate.h"

#include <stdlib.h>

static void count_lines(ShaderCosts *costs, const Sources *sources, const BuildResult *built)
{
    const Costs *counted = &built->answer->stats.costs;
    const SourceFile **files = allocate(counted->file_count * sizeof(SourceFile *));
    for (uint32_t i = 0; i < counted->file_count; i++) {
        char *path = built_source_path(built, counted->files[i]);
        files[i] = sources_find(sources, path);
        free(path);
    }
    for (const LineCost *cost = counted->lines; cost < counted->lines + counted->line_count; cost++) {
        const SourceFile *file = files[cost->place.file];
        if (file && cost->place.line <= file->line_count)
            costs->files[file - sources->files].lines[cost->place.line] += cost->instructions;
    }
    free(files);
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

static bool is_overloaded(const ShaderCosts *costs, const FunctionCost *function)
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

/* Calls go by name, so an overload keeps the sum of its lines. */
static void count_calls(const ShaderCosts *costs, FunctionCost *function, const Costs *module, const uint32_t *totals)
{
    FunctionCost counted = {.source = function->source};
    for (uint32_t i = 0; i < module->call_count; i++) {
        const CallCost *call = &module->calls[i];
        if (call->function && span_equals(function->source.name.text, call->function)) {
            counted.own += call->instructions;
            counted.with_inlined += totals[i];
            counted.inlined_copies += call->caller != NO_CALLER;
        }
    }
    if (counted.with_inlined > 0 && !is_overloaded(costs, function))
        *function = counted;
}

ShaderCosts count_costs(const Sources *sources, const BuildResult *built)
{
    const Costs *module = &built->answer->stats.costs;
    if (module->line_count == 0)
        return (ShaderCosts){0};
    ShaderCosts costs = {allocate(sources->count * sizeof *costs.files), sources->count};
    for (size_t i = 0; i < sources->count; i++)
        costs.files[i].lines = allocate((sources->files[i].line_count + 1) * sizeof(uint32_t));
    count_lines(&costs, sources, built);
    for (size_t i = 0; i < sources->count; i++)
        find_functions(&costs.files[i], &sources->files[i]);

    uint32_t *totals = allocate((module->call_count + 1) * sizeof *totals);
    for (uint32_t i = module->call_count; i-- > 0;) {
        const CallCost *call = &module->calls[i];
        totals[i] += call->instructions;
        if (call->caller != NO_CALLER)
            totals[call->caller] += totals[i];
    }
    for (FileCosts *file = costs.files; file < costs.files + costs.count; file++) {
        for (size_t i = 0; i < file->function_count; i++)
            count_calls(&costs, &file->functions[i], module, totals);
    }
    free(totals);
    return costs;
}

void costs_free(ShaderCosts *costs)
{
    for (size_t i = 0; i < costs->count; i++) {
        free(costs->files[i].lines);
        free(costs->files[i].functions);
    }
    free(costs->files);
    *costs = (ShaderCosts){0};
}
