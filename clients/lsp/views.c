#include "clients/lsp/views.h"

#include "clients/lsp/positions.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

static void append_count(Buffer *text, uint32_t count)
{
    if (count == 0)
        buffer_printf(text, "no instructions");
    else
        buffer_printf(text, "%u instruction%s", count, count == 1 ? "" : "s");
}

static void append_function_cost(Buffer *text, const FunctionCost *function)
{
    append_count(text, function->own);
    if (function->inlined_copies > 0)
        buffer_printf(text, " in %u inlined %s", function->inlined_copies,
                      function->inlined_copies == 1 ? "copy" : "copies");
    if (function->with_inlined > function->own)
        buffer_printf(text, ", %u with what it inlines", function->with_inlined);
}

static uint32_t line_in(Span object, const char *position, uint32_t otherwise)
{
    return json_count(json_member(json_member(object, position), "line"), otherwise);
}

void view_inlay_hints(Buffer *out, FileView view, Span params)
{
    uint32_t first = line_in(json_member(params, "range"), "start", 0);
    uint32_t last = line_in(json_member(params, "range"), "end", UINT32_MAX);
    json_open_array(out, NULL);
    for (uint32_t index = first; view.file && index <= last && index < view.file->line_count; index++) {
        uint32_t line = index + 1;
        if (view.costs->lines[line] == 0)
            continue;
        Buffer label = {0};
        append_count(&label, view.costs->lines[line]);
        json_open_object(out, NULL);
        write_position(out, "position", index, range_of(view.file, line, source_line(view.file, line)).end);
        json_write_buffer(out, "label", &label);
        json_write_bool(out, "paddingLeft", true);
        json_close_object(out);
    }
    json_close_array(out);
}

void view_code_lenses(Buffer *out, FileView view, Span params)
{
    (void)params;
    json_open_array(out, NULL);
    if (view.variants)
        write_variant_lens(out, view.variants);
    for (size_t i = 0; view.file && i < view.costs->function_count; i++) {
        const FunctionCost *function = &view.costs->functions[i];
        Token name = function->source.name;
        Buffer title = {0};
        append_function_cost(&title, function);
        if (view.shader)
            buffer_printf(&title, " (in %s)", view.shader);
        json_open_object(out, NULL);
        write_range(out, range_of(view.file, name.line, find_word(source_line(view.file, name.line), name.text)));
        json_open_object(out, "command");
        json_write_buffer(out, "title", &title);
        json_write_text(out, "command", "");
        json_close_object(out);
        json_close_object(out);
    }
    json_close_array(out);
}

void view_hover(Buffer *out, FileView view, Span params)
{
    uint32_t line = line_in(params, "position", 0) + 1;
    const FunctionCost *function = NULL;
    for (size_t i = 0; source_line(view.file, line).data && i < view.costs->function_count; i++) {
        const FunctionCost *candidate = &view.costs->functions[i];
        if (candidate->source.name.line <= line && line <= candidate->source.last_line)
            function = candidate;
    }
    if (!function) {
        json_write_raw(out, NULL, span_of("null"));
        return;
    }
    Span name = function->source.name.text;
    Buffer text = {0};
    buffer_append_text(&text, "This line: ");
    append_count(&text, view.costs->lines[line]);
    buffer_printf(&text, "\n%.*s: ", (int)name.size, name.data);
    append_function_cost(&text, function);
    if (view.shader)
        buffer_printf(&text, "\nCounted in %s", view.shader);
    json_open_object(out, NULL);
    json_open_object(out, "contents");
    json_write_text(out, "kind", "plaintext");
    json_write_buffer(out, "value", &text);
    json_close_object(out);
    json_close_object(out);
}

void view_code_actions(Buffer *out, FileView view, Span params)
{
    uint32_t line = line_in(json_member(params, "range"), "start", 0) + 1;
    json_open_array(out, NULL);
    if (view.variants)
        write_variant_actions(out, view.variants, line, source_line(view.source, line));
    json_close_array(out);
}
