#include "clients/lsp/views.h"

#include "clients/lsp/places.h"
#include "protocol/members.h"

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

/* Takes over `text`, which buffer_printf() wrote last. */
static void add_text(cJSON *object, const char *name, Buffer *text)
{
    cJSON_AddStringToObject(object, name, text->failed ? "" : text->data);
    buffer_free(text);
}

cJSON *view_inlay_hints(FileView view, const cJSON *params)
{
    const cJSON *range = member(params, "range");
    uint32_t first = number_member(member(range, "start"), "line");
    uint32_t last = has_number(member(range, "end"), "line") ? number_member(member(range, "end"), "line") : UINT32_MAX;
    cJSON *hints = cJSON_CreateArray();
    for (uint32_t index = first; view.file && index <= last && index < view.file->line_count; index++) {
        uint32_t line = index + 1;
        if (view.costs->lines[line] == 0)
            continue;
        Span text = source_line(view.file, line);
        cJSON *hint = cJSON_CreateObject();
        cJSON_AddItemToArray(hints, hint);
        cJSON_AddItemToObject(hint, "position", position_to_json(view.file, line, text.data + text.size));
        Buffer label = {0};
        append_count(&label, view.costs->lines[line]);
        add_text(hint, "label", &label);
        cJSON_AddTrueToObject(hint, "paddingLeft");
    }
    return hints;
}

cJSON *view_code_lenses(FileView view, const cJSON *params)
{
    (void)params;
    cJSON *lenses = cJSON_CreateArray();
    for (size_t i = 0; view.file && i < view.costs->function_count; i++) {
        const FunctionCost *function = &view.costs->functions[i];
        Token name = function->source.name;
        Span place = find_word(source_line(view.file, name.line), name.text);
        cJSON *lens = cJSON_CreateObject();
        cJSON_AddItemToArray(lenses, lens);
        cJSON_AddItemToObject(lens, "range", range_to_json(view.file, name.line, place));
        Buffer title = {0};
        append_function_cost(&title, function);
        if (view.shader)
            buffer_printf(&title, " (in %s)", view.shader);
        cJSON *command = cJSON_AddObjectToObject(lens, "command");
        add_text(command, "title", &title);
        cJSON_AddStringToObject(command, "command", "");
    }
    return lenses;
}

cJSON *view_hover(FileView view, const cJSON *params)
{
    uint32_t line = number_member(member(params, "position"), "line") + 1;
    const FunctionCost *function = NULL;
    for (size_t i = 0; source_line(view.file, line).data && i < view.costs->function_count; i++) {
        const FunctionCost *candidate = &view.costs->functions[i];
        if (candidate->source.name.line <= line && line <= candidate->source.last_line)
            function = candidate;
    }
    if (!function)
        return cJSON_CreateNull();
    Span name = function->source.name.text;
    Buffer text = {0};
    buffer_append_text(&text, "This line: ");
    append_count(&text, view.costs->lines[line]);
    buffer_printf(&text, "\n%.*s: ", (int)name.size, name.data);
    append_function_cost(&text, function);
    if (view.shader)
        buffer_printf(&text, "\nCounted in %s", view.shader);
    cJSON *hover = cJSON_CreateObject();
    cJSON *contents = cJSON_AddObjectToObject(hover, "contents");
    cJSON_AddStringToObject(contents, "kind", "plaintext");
    add_text(contents, "value", &text);
    return hover;
}
