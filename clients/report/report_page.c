/* Nothing from the module is ever markup: it reaches the page as JSON, and the script makes text nodes of it. */
#include "clients/report/report_page.h"

#include "opt/reports/census.h"
#include "protocol/json_writer.h"
#include "spirv/grammar/grammar.h"

#include <string.h>

static const unsigned char page_style[] = {
#include "embedded/page.css.inc"
};

static const unsigned char page_script[] = {
#include "embedded/page.js.inc"
};

typedef struct Conversion {
    Buffer *out;
    const char *name;
    Side side;
} Conversion;

static void write_source_file(Buffer *out, const CensusFile *file, Side side)
{
    json_open_object(out, NULL);
    json_write_text(out, "name", file->name);
    json_open_array(out, "text");
    for (uint32_t i = 0; side == SIDE_INPUT && i < file->text.count; i++)
        json_write_text_or_null(out, NULL, file->text.items[i]);
    json_close_array(out);
    json_open_array(out, "counts");
    for (uint32_t i = 0; i < file->counts.count; i++) {
        json_open_array(out, NULL);
        json_write_count(out, NULL, file->counts.items[i].line);
        json_write_count(out, NULL, file->counts.items[i].instructions);
        json_close_array(out);
    }
    json_close_array(out);
    json_close_object(out);
}

static void write_call(Buffer *out, const CensusCall *call)
{
    json_open_object(out, NULL);
    if (call->caller != NO_CALLER)
        json_write_count(out, "caller", call->caller);
    json_write_text(out, "function", call->function);
    json_write_text(out, "file", call->file);
    json_write_count(out, "line", call->line);
    json_write_count(out, "instructions", call->instructions);
    json_close_object(out);
}

static void write_variable(Buffer *out, const CensusVariable *variable)
{
    json_open_object(out, NULL);
    json_write_text(out, "name", variable->name);
    json_write_text(out, "function", variable->function);
    json_write_text(out, "file", variable->file);
    json_write_count(out, "line", variable->line);
    json_write_bool(out, "hasValue", variable->has_value);
    Buffer digits = {0};
    for (uint32_t i = 0; i < variable->lines.count; i++)
        buffer_printf(&digits, "%u", variable->lines.items[i]);
    json_write_buffer(out, "lines", &digits);
    json_close_object(out);
}

static void convert(void *context, const Census *census)
{
    const Conversion *conversion = context;
    Buffer *out = conversion->out;
    json_open_object(out, conversion->name);
    json_open_array(out, "files");
    for (uint32_t i = 0; i < census->files.count; i++)
        write_source_file(out, &census->files.items[i], conversion->side);
    json_close_array(out);
    json_open_array(out, "calls");
    for (uint32_t i = 0; i < census->calls.count; i++)
        write_call(out, &census->calls.items[i]);
    json_close_array(out);
    json_open_array(out, "variables");
    for (uint32_t i = 0; conversion->side == SIDE_OUTPUT && i < census->variables.count; i++)
        write_variable(out, &census->variables.items[i]);
    json_close_array(out);
    json_write_bool(out, "variablesAreCut", census->variables_are_cut);
    json_open_object(out, "opcodes");
    for (uint32_t op = 0; op < OPCODE_LIMIT; op++) {
        if (census->opcodes[op])
            json_write_count(out, opcode_name(op), census->opcodes[op]);
    }
    json_close_object(out);
    json_close_object(out);
}

void report_write_module(Buffer *data, Span module, Side side)
{
    Conversion conversion = {data, side == SIDE_INPUT ? "before" : "after", side};
    if (!take_census(module, convert, &conversion))
        json_write_text_or_null(data, conversion.name, NULL);
}

/* Only `<` can end a script element or change how it is parsed, and in JSON it can stand only inside a string. */
static void append_json_for_script(Buffer *out, const Buffer *json)
{
    out->failed |= json->failed;
    Span rest = buffer_span(json);
    for (const char *bracket; rest.size && (bracket = memchr(rest.data, '<', rest.size));) {
        size_t length = (size_t)(bracket - rest.data);
        buffer_append(out, (Span){rest.data, length});
        buffer_append_text(out, "\\u003c");
        rest = span_after(rest, length + 1);
    }
    buffer_append(out, rest);
}

void report_render(Buffer *out, const Buffer *data)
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
