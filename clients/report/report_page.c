/* Nothing from the module is ever markup: it reaches the page as JSON, and the script makes text nodes of it.
 *
 * This file cannot include plan.h, whose Job is not the optimizer's. */
#include "clients/report/report_page.h"

#include "opt/reports/census.h"
#include "protocol/json.h"
#include "spirv/grammar/grammar.h"

#include <string.h>

static const unsigned char page_style[] = {
#include "embedded/page.css.inc"
};

static const unsigned char page_script[] = {
#include "embedded/page.js.inc"
};

typedef struct Conversion {
    Side side;
    cJSON *object;
} Conversion;

static void add_known_text(cJSON *object, const char *name, const char *text)
{
    if (text)
        json_add_text(object, name, text);
}

static cJSON *add_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_file(cJSON *object, const CensusFile *file, Side side)
{
    json_add_text(object, "name", file->name);
    cJSON *text = cJSON_AddArrayToObject(object, "text");
    for (uint32_t i = 0; side == SIDE_INPUT && i < file->text.count; i++)
        cJSON_AddItemToArray(text, file->text.items[i] ? json_create_text(file->text.items[i]) : cJSON_CreateNull());
    cJSON *counts = cJSON_AddArrayToObject(object, "counts");
    for (uint32_t i = 0; i < file->counts.count; i++) {
        const double pair[] = {file->counts.items[i].line, file->counts.items[i].instructions};
        cJSON_AddItemToArray(counts, cJSON_CreateDoubleArray(pair, COUNT_OF(pair)));
    }
}

static void add_call(cJSON *object, const CensusCall *call)
{
    if (call->caller != NO_CALLER)
        cJSON_AddNumberToObject(object, "caller", call->caller);
    add_known_text(object, "function", call->function);
    add_known_text(object, "file", call->file);
    cJSON_AddNumberToObject(object, "line", call->line);
    cJSON_AddNumberToObject(object, "instructions", call->instructions);
}

static void add_variable(cJSON *object, const CensusVariable *variable)
{
    add_known_text(object, "name", variable->name);
    add_known_text(object, "function", variable->function);
    add_known_text(object, "file", variable->file);
    cJSON_AddNumberToObject(object, "line", variable->line);
    cJSON_AddBoolToObject(object, "hasValue", variable->has_value);
    Buffer digits = {0};
    for (uint32_t i = 0; i < variable->lines.count; i++)
        buffer_printf(&digits, "%u", variable->lines.items[i]);
    cJSON_AddStringToObject(object, "lines", digits.size && !digits.failed ? digits.data : "");
    buffer_free(&digits);
}

static void convert(void *context, const Census *census)
{
    Conversion *conversion = context;
    cJSON *object = conversion->object = cJSON_CreateObject();
    cJSON *files = cJSON_AddArrayToObject(object, "files");
    for (uint32_t i = 0; i < census->files.count; i++)
        add_file(add_object(files), &census->files.items[i], conversion->side);
    cJSON *calls = cJSON_AddArrayToObject(object, "calls");
    for (uint32_t i = 0; i < census->calls.count; i++)
        add_call(add_object(calls), &census->calls.items[i]);
    cJSON *variables = cJSON_AddArrayToObject(object, "variables");
    for (uint32_t i = 0; conversion->side == SIDE_OUTPUT && i < census->variables.count; i++)
        add_variable(add_object(variables), &census->variables.items[i]);
    cJSON_AddBoolToObject(object, "variablesAreCut", census->variables_are_cut);
    cJSON *opcodes = cJSON_AddObjectToObject(object, "opcodes");
    for (uint32_t op = 0; op < OPCODE_LIMIT; op++) {
        if (census->opcodes[op])
            cJSON_AddNumberToObject(opcodes, opcode_name(op), census->opcodes[op]);
    }
}

cJSON *report_module_to_json(Span module, Side side)
{
    Conversion conversion = {.side = side};
    return take_census(module, convert, &conversion) ? conversion.object : cJSON_CreateNull();
}

/* Only `<` can end a script element or change how it is parsed, and in JSON it can stand only inside a string. */
static void append_json_for_script(Buffer *out, const cJSON *data)
{
    Buffer json = {0};
    json_print(&json, data);
    out->failed |= json.failed;
    Span rest = buffer_span(&json);
    for (const char *bracket; rest.size && (bracket = memchr(rest.data, '<', rest.size));) {
        size_t length = (size_t)(bracket - rest.data);
        buffer_append(out, (Span){rest.data, length});
        buffer_append_text(out, "\\u003c");
        rest = span_after(rest, length + 1);
    }
    buffer_append(out, rest);
    buffer_free(&json);
}

void report_render(Buffer *out, const cJSON *data)
{
    buffer_append_text(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                            "<meta http-equiv=\"Content-Security-Policy\" "
                            "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                            "<title>spvopt report</title>\n<style>\n");
    buffer_append(out, (Span){(const char *)page_style, sizeof page_style});
    buffer_append_text(out, "</style>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n"
                            "<script id=\"data\" type=\"application/json\">");
    append_json_for_script(out, data);
    buffer_append_text(out, "</script>\n<script>\n");
    buffer_append(out, (Span){(const char *)page_script, sizeof page_script});
    buffer_append_text(out, "</script>\n</body>\n</html>\n");
}
