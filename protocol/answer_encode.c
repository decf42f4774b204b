#include "protocol/answer_json.h"

#include "protocol/costs_json.h"
#include "protocol/reflection_json.h"

#include <string.h>

static void write_annotation_members(Buffer *out, const Annotation *annotation)
{
    json_write_text(out, "message", annotation->message);
    json_write_text(out, "function", annotation->function);
    json_write_text(out, "file", annotation->file);
    if (annotation->line > 0)
        json_write_count(out, "line", annotation->line);
    if (annotation->column > 0)
        json_write_count(out, "column", annotation->column);
    if (annotation->word_offset != NO_WORD_OFFSET)
        json_write_count(out, "wordOffset", annotation->word_offset);
    json_write_text(out, "sourceLine", annotation->source_line);
    json_write_text(out, "instruction", annotation->instruction);
}

static void write_annotations(Buffer *out, const char *name, Annotations annotations)
{
    if (annotations.count == 0)
        return;
    json_open_array(out, name);
    for (size_t i = 0; i < annotations.count; i++) {
        json_open_object(out, NULL);
        write_annotation_members(out, &annotations.items[i]);
        json_close_object(out);
    }
    json_close_array(out);
}

void json_write_diagnostic_members(Buffer *out, const OwnedDiagnostic *diagnostic)
{
    json_write_text(out, "severity", severity_name(diagnostic->severity));
    json_write_text(out, "code", diagnostic->code);
    write_annotation_members(out, &diagnostic->headline);
    write_annotations(out, "inlinedAt", diagnostic->inlined_at);
    write_annotations(out, "notes", diagnostic->notes);
}

void json_write_diagnostics(Buffer *out, const DiagnosticList *list)
{
    json_open_array(out, "diagnostics");
    for (size_t i = 0; i < list->count; i++) {
        json_open_object(out, NULL);
        json_write_diagnostic_members(out, &list->items[i]);
        json_close_object(out);
    }
    json_close_array(out);
}

static void write_module_stats(Buffer *out, const char *name, const ModuleStats *stats)
{
    json_open_object(out, name);
    json_write_count(out, "bytes", stats->bytes);
    json_write_count(out, "instructions", stats->instructions);
    json_write_count(out, "functions", stats->functions);
    json_write_count(out, "variables", stats->variables);
    json_close_object(out);
}

static void write_stats(Buffer *out, const Stats *stats)
{
    json_open_object(out, "stats");
    write_module_stats(out, "before", &stats->before);
    write_module_stats(out, "after", &stats->after);
    json_open_array(out, "passes");
    for (size_t i = 0; i < stats->pass_count; i++) {
        const PassStats *pass = &stats->passes[i];
        json_open_object(out, NULL);
        json_write_text(out, "name", pass->name);
        json_write_count(out, "rewrites", pass->rewrites);
        if (pass->instructions_before) {
            json_write_count(out, "instructionsBefore", pass->instructions_before);
            json_write_count(out, "instructionsAfter", pass->instructions_after);
        }
        json_close_object(out);
    }
    json_close_array(out);
    if (stats->costs.call_count > 0)
        json_write_costs(out, "costs", &stats->costs);
    json_close_object(out);
}

const char *place_kind_name(PlaceKind kind)
{
    static const char *const names[] = {
        [PLACE_ID] = "id",
        [PLACE_INSTRUCTION_INDEX] = "instructionIndex",
        [PLACE_WORD_OFFSET] = "wordOffset",
    };
    return names[kind];
}

static void write_symbol(Buffer *out, const OwnedSymbol *symbol)
{
    json_open_object(out, NULL);
    json_write_count(out, place_kind_name(symbol->place.kind), symbol->place.number);
    json_write_text_or_null(out, "opcode", symbol->opcode);
    json_open_array(out, "frames");
    for (size_t i = 0; i < symbol->frames.count; i++) {
        const Annotation *frame = &symbol->frames.items[i];
        json_open_object(out, NULL);
        json_write_text_or_null(out, "function", frame->function);
        json_write_text_or_null(out, "file", frame->file);
        json_write_count(out, "line", frame->line);
        json_write_count(out, "column", frame->column);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
}

static void write_unknown_members(Buffer *out, Span object)
{
    if (object.data)
        json_write_raw(out, NULL, (Span){object.data + strlen("{"), object.size - strlen("{}")});
}

void json_write_result_members(Buffer *out, const Answer *result)
{
    if (result->kind == RESULT_VERDICT)
        json_write_bool(out, "valid", result->is_valid);
    if (result->kind == RESULT_SYMBOLS) {
        json_open_array(out, "results");
        for (size_t i = 0; i < result->symbol_count; i++)
            write_symbol(out, &result->symbols[i]);
        json_close_array(out);
    }
    json_write_text(out, "codeHash", result->code_hash);
    json_write_text(out, "debugHash", result->debug_hash);
    json_write_text(out, "layoutHash", result->layout_hash);
    if (result->reflection)
        json_write_reflection(out, "reflection", result->reflection);
    if (result->kind != RESULT_SYMBOLS)
        json_write_diagnostics(out, &result->diagnostics);
    if (result->stats.before.bytes > 0)
        write_stats(out, &result->stats);
    json_write_text(out, "buildId", result->build_id);
    if (result->cache_use != CACHE_UNSAID)
        json_write_bool(out, "cached", result->cache_use == CACHE_HIT);
    write_unknown_members(out, result->json);
}

static void write_error_members(Buffer *out, const Answer *error)
{
    json_write_number(out, "code", error->code);
    json_write_text(out, "message", error->message);
    Buffer data = {0};
    json_write_text(&data, "limit", error->limit);
    if (error->limit && strcmp(error->limit, "memory") != 0)
        json_write_count(&data, "value", error->limit_value);
    if (error->retry_after_ms > 0)
        json_write_count(&data, "retryAfterMs", error->retry_after_ms);
    if (error->diagnostics.count > 0)
        json_write_diagnostics(&data, &error->diagnostics);
    json_write_text(&data, "buildId", error->build_id);
    if (error->had_no_listener)
        json_write_bool(&data, "connected", false);
    if (error->had_wrong_scheme)
        json_write_bool(&data, "wrongScheme", true);
    write_unknown_members(&data, error->json);
    if (data.size > 0) {
        json_open_object(out, "data");
        buffer_append(out, buffer_span(&data));
        json_close_object(out);
    }
    out->failed |= data.failed;
    buffer_free(&data);
}

void json_write_answer(Buffer *out, const char *name, const Answer *answer)
{
    if (answer->code == RPC_OK && answer->kind == RESULT_OTHER) {
        json_write_raw(out, name, answer->json);
        return;
    }
    json_open_object(out, name);
    if (answer->code == RPC_OK)
        json_write_result_members(out, answer);
    else
        write_error_members(out, answer);
    if (answer->module.data)
        json_write_base64(out, "module", answer->module);
    if (answer->debug_module.data)
        json_write_base64(out, "debugModule", answer->debug_module);
    json_close_object(out);
}
