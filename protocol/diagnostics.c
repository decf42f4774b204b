#include "protocol/diagnostics.h"

const char *severity_name(Severity severity)
{
    static const char *const names[] = {
        [SEVERITY_ERROR] = "error",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_REMARK] = "remark",
    };
    return names[severity];
}

static void add_known_text(cJSON *object, const char *name, const char *text)
{
    if (text)
        json_add_text(object, name, text);
}

static void add_position(cJSON *object, const char *file, uint32_t line, uint32_t column)
{
    add_known_text(object, "file", file);
    if (line > 0)
        cJSON_AddNumberToObject(object, "line", line);
    if (column > 0)
        cJSON_AddNumberToObject(object, "column", column);
}

static cJSON *add_note(cJSON *object, const Note *note)
{
    json_add_text(object, "message", note->message);
    add_position(object, note->file, note->line, note->column);
    if (note->word_offset != NO_WORD_OFFSET)
        cJSON_AddNumberToObject(object, "wordOffset", note->word_offset);
    add_known_text(object, "sourceLine", note->source_line);
    add_known_text(object, "instruction", note->instruction);
    return object;
}

static cJSON *frame_to_json(const Frame *frame)
{
    cJSON *object = cJSON_CreateObject();
    add_known_text(object, "function", frame->function);
    add_position(object, frame->file, frame->line, frame->column);
    return object;
}

static cJSON *diagnostic_to_json(const Diagnostic *diagnostic)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "severity", severity_name(diagnostic->severity));
    cJSON_AddStringToObject(object, "code", diagnostic->code);
    add_note(object, &(Note){.message = diagnostic->message,
                             .file = diagnostic->file,
                             .line = diagnostic->line,
                             .column = diagnostic->column,
                             .word_offset = diagnostic->word_offset,
                             .source_line = diagnostic->source_line,
                             .instruction = diagnostic->instruction});

    cJSON *frames = diagnostic->inlined_at.count > 0 ? cJSON_AddArrayToObject(object, "inlinedAt") : NULL;
    for (uint32_t i = 0; i < diagnostic->inlined_at.count; i++)
        cJSON_AddItemToArray(frames, frame_to_json(&diagnostic->inlined_at.items[i]));
    cJSON *notes = diagnostic->note_count > 0 ? cJSON_AddArrayToObject(object, "notes") : NULL;
    for (uint32_t i = 0; i < diagnostic->note_count; i++)
        cJSON_AddItemToArray(notes, add_note(cJSON_CreateObject(), &diagnostic->notes[i]));
    return object;
}

void json_add_diagnostics(cJSON *object, const Result *result)
{
    cJSON *array = cJSON_AddArrayToObject(object, "diagnostics");
    for (size_t i = 0; i < result->diagnostic_count; i++)
        cJSON_AddItemToArray(array, diagnostic_to_json(&result->diagnostics[i]));
}

void json_add_warning_codes(cJSON *object)
{
    cJSON *array = cJSON_AddArrayToObject(object, "warnings");
    CodeDescription description;
    for (size_t i = 0; optimizer_describe_code(i, &description); i++) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "code", description.code);
        cJSON_AddStringToObject(item, "default",
                                description.is_on_by_default ? severity_name(description.severity) : "off");
        cJSON_AddStringToObject(item, "summary", description.summary);
        cJSON_AddItemToArray(array, item);
    }
}
