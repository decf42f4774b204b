#include "clients/output/messages.h"

#include "base/io/descriptors.h"
#include "base/utf8.h"
#include "clients/output/diagnostics.h"
#include "protocol/members.h"

static void end_line(Buffer *out, Buffer *line)
{
    append_printable(out, buffer_span(line));
    buffer_append_text(out, "\n");
    buffer_free(line);
}

void describe_diagnostics(Buffer *out, const Job *job, const Answer *answer)
{
    cJSON *diagnostics = cJSON_CreateArray();
    collect_diagnostics(diagnostics, job->input, answer);
    append_diagnostics(out, &(Style){0}, diagnostics);
    cJSON_Delete(diagnostics);
}

void append_json(Buffer *out, const cJSON *value)
{
    Buffer json = {0};
    json_print(&json, value);
    append_printable_json(out, buffer_span(&json));
    out->failed |= json.failed;
    buffer_free(&json);
}

void describe_as_json(Buffer *out, const Job *job, const Answer *answer)
{
    cJSON *line = cJSON_CreateObject();
    json_add_text(line, "input", job->input);
    if (job->output)
        json_add_text(line, "output", job->output);
    if (answer->code != RPC_OK) {
        cJSON_AddItemReferenceToObject(line, "error", answer->body);
    } else {
        for (cJSON *item = answer->body->child; item; item = item->next)
            cJSON_AddItemReferenceToObject(line, item->string, item);
    }
    append_json(out, line);
    buffer_append_text(out, "\n");
    cJSON_Delete(line);
}

static void describe_frame(Buffer *out, const char *role, const cJSON *frame)
{
    Buffer line = {0};
    buffer_printf(&line, "    %s %s", role, text_member(frame, "function", "??"));
    const char *file = text_member(frame, "file", NULL);
    if (file)
        buffer_printf(&line, " at %s", file);
    if (file && number_member(frame, "line"))
        buffer_printf(&line, ":%u", number_member(frame, "line"));
    if (file && number_member(frame, "column"))
        buffer_printf(&line, ":%u", number_member(frame, "column"));
    end_line(out, &line);
}

void describe_symbols(Buffer *out, const cJSON *result)
{
    Buffer line = {0};
    buffer_append_text(&line, text_member(result, "twin", ""));
    end_line(out, &line);
    for (const cJSON *symbol = member(result, "results")->child; symbol; symbol = symbol->next) {
        const cJSON *place = symbol->child;
        const char *opcode = text_member(symbol, "opcode", NULL);
        const cJSON *innermost = member(symbol, "frames")->child;
        buffer_printf(out, "  %s %.0f: %s%s\n", place->string, place->valuedouble,
                      opcode ? opcode : "not in the module", opcode && !innermost ? ", outside functions" : "");
        for (const cJSON *frame = innermost; frame; frame = frame->next)
            describe_frame(out, frame == innermost ? "in" : "inlined into", frame);
    }
}

void print_line(const char *prefix, const char *format, va_list arguments)
{
    Buffer line = {0};
    buffer_append_text(&line, prefix);
    buffer_vprintf(&line, format, arguments);
    Buffer out = {0};
    end_line(&out, &line);
    file_write_all(STANDARD_ERROR, buffer_span(&out));
    buffer_free(&out);
}

void print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("spvopt: error: ", format, arguments);
    va_end(arguments);
}
