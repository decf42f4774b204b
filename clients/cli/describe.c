#include "clients/cli/describe.h"

#include "clients/cli/files.h"
#include "protocol/file_io.h"
#include "protocol/text.h"

#include <string.h>

/* An answer may come from a daemon of another version, so no member is taken for granted. */
static const cJSON *member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static const char *text_member(const cJSON *object, const char *name, const char *otherwise)
{
    const char *text = cJSON_GetStringValue(member(object, name));
    return text ? text : otherwise;
}

static bool append_number(Buffer *out, const char *before, const cJSON *object, const char *name)
{
    const cJSON *number = member(object, name);
    if (!number || !cJSON_IsNumber(number))
        return false;
    buffer_printf(out, "%s%.0f", before, number->valuedouble);
    return true;
}

static void end_line(Buffer *out, Buffer *line)
{
    append_printable(out, buffer_span(line));
    buffer_append_text(out, "\n");
    buffer_free(line);
}

static void describe_diagnostic(Buffer *out, const char *input, const cJSON *diagnostic)
{
    Buffer line = {0};
    const char *source = text_member(diagnostic, "file", NULL);
    buffer_append_text(&line, source ? source : input);
    if (source && append_number(&line, ":", diagnostic, "line"))
        append_number(&line, ":", diagnostic, "column");
    buffer_printf(&line, ": %s: %s", text_member(diagnostic, "severity", "error"),
                  text_member(diagnostic, "message", ""));

    /* Many modules can come from one source, so the module is named as well. */
    bool has_offset = append_number(&line, " (at word ", diagnostic, "wordOffset");
    if (source)
        buffer_printf(&line, has_offset ? " of %s)" : " (in %s)", input);
    else if (has_offset)
        buffer_append_text(&line, ")");
    buffer_printf(&line, " [%s]", text_member(diagnostic, "code", "unknown"));
    end_line(out, &line);
}

/* The diagnostic code for an error that has no diagnostics of its own. */
static const char *error_code_name(RpcCode code)
{
    switch (code) {
    case RPC_INVALID_PARAMS:
        return "bad-options";
    case RPC_LIMIT_PASSED:
        return "limit-passed";
    case RPC_BUSY:
        return "daemon-busy";
    case RPC_WORKER_DIED:
        return "worker-died";
    case RPC_WRONG_BUILD:
        return "wrong-build";
    case RPC_FILE_ERROR:
        return "io-error";
    default:
        return "daemon-error";
    }
}

void describe_diagnostics(Buffer *out, const Job *job, const Answer *answer)
{
    const char *input = path_is_stdin(job->input) ? "<stdin>" : job->input;
    const cJSON *holder = answer->code == RPC_OK ? answer->body : member(answer->body, "data");
    const cJSON *diagnostics = member(holder, "diagnostics");
    bool explained = answer->code == RPC_OK;
    for (const cJSON *diagnostic = diagnostics ? diagnostics->child : NULL; diagnostic; diagnostic = diagnostic->next) {
        describe_diagnostic(out, input, diagnostic);
        explained |= strcmp(text_member(diagnostic, "severity", "error"), "error") == 0;
    }
    if (!explained) {
        Buffer line = {0};
        buffer_printf(&line, "%s: error: %s [%s]", input, text_member(answer->body, "message", ""),
                      error_code_name(answer->code));
        end_line(out, &line);
    }
}

void describe_as_json(Buffer *out, const Job *job, const Answer *answer)
{
    cJSON *line = cJSON_CreateObject();
    json_add_text(line, "input", job->input);
    json_add_text(line, "output", job->output);
    if (answer->code != RPC_OK) {
        cJSON_AddItemReferenceToObject(line, "error", answer->body);
    } else {
        for (cJSON *item = answer->body->child; item; item = item->next)
            cJSON_AddItemReferenceToObject(line, item->string, item);
    }
    json_print(out, line);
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
    if (file && cJSON_GetNumberValue(member(frame, "line")) > 0)
        append_number(&line, ":", frame, "line");
    if (file && cJSON_GetNumberValue(member(frame, "column")) > 0)
        append_number(&line, ":", frame, "column");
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

void print_error(const char *format, ...)
{
    Buffer line = {0};
    buffer_append_text(&line, "spvopt: error: ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);

    Buffer out = {0};
    end_line(&out, &line);
    file_write_all(STANDARD_ERROR, buffer_span(&out));
    buffer_free(&out);
}
