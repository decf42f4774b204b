#include "clients/output/sarif.h"

#include "base/allocate.h"
#include "base/io/files.h"
#include "base/utf8.h"
#include "clients/output/diagnostic_text.h"
#include "opt/optimize.h"
#include "protocol/json_writer.h"

#include <string.h>

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static const char *const levels[] = {
    [SEVERITY_ERROR] = "error",
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_REMARK] = "note",
};

/* An object with one member. */
static void write_wrapped(Buffer *out, const char *name, const char *member, Span text)
{
    json_open_object(out, name);
    json_write_span(out, member, text);
    json_close_object(out);
}

/* In a message, braces mark placeholders, and `[text](target)` is a link. A name from a module must make neither. */
static void write_message(Buffer *out, const char *name, const char *text)
{
    bool resembles_link = strstr(text, "](") != NULL;
    Buffer escaped = {0};
    for (; *text; text++) {
        if (strchr("{}", *text))
            buffer_append(&escaped, (Span){text, 1});
        else if (resembles_link && strchr("[]\\", *text))
            buffer_append_text(&escaped, "\\");
        buffer_append(&escaped, (Span){text, 1});
    }
    write_wrapped(out, name, "text", buffer_span(&escaped));
    buffer_free(&escaped);
}

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

/* A module may have been compiled on Windows, whatever this machine is. A relative path stays a relative reference. */
static void write_artifact(Buffer *out, const char *name, const char *path)
{
    Buffer uri = {0};
    if (*path && strchr(LETTERS, path[0]) && path[1] == ':' && is_separator(path[2])) {
        buffer_printf(&uri, "file:///%c:", *path);
        path += 2;
    } else if (path[0] == '\\' && path[1] == '\\') {
        buffer_append_text(&uri, "file:");
    } else if (is_separator(*path)) {
        buffer_append_text(&uri, "file://");
    }
    for (; *path; path++) {
        if (is_separator(*path))
            buffer_append_text(&uri, "/");
        else if (strchr(LETTERS "0123456789-._~", *path))
            buffer_append(&uri, (Span){path, 1});
        else
            buffer_printf(&uri, "%%%02X", (unsigned char)*path);
    }
    write_wrapped(out, name, "uri", buffer_span(&uri));
    buffer_free(&uri);
}

static bool has_file(const Annotation *place)
{
    return place->file && *place->file;
}

static void write_source_region(Buffer *out, const Annotation *place)
{
    json_open_object(out, "region");
    json_write_count(out, "startLine", place->line);
    if (place->column > 0)
        json_write_count(out, "startColumn",
                         place->source_line ? column_in_characters(place->source_line, place->column) : place->column);

    /* A snippet is all of its region's text, and a context must be larger than what it surrounds. */
    if (place->source_line && place->column > 1) {
        json_close_object(out);
        json_open_object(out, "contextRegion");
        json_write_count(out, "startLine", place->line);
    }
    if (place->source_line)
        write_wrapped(out, "snippet", "text", span_of(place->source_line));
    json_close_object(out);
}

static void write_location_members(Buffer *out, const Annotation *place, const char *input)
{
    json_open_object(out, "physicalLocation");
    write_artifact(out, "artifactLocation", has_file(place) ? place->file : input);
    if (has_file(place) && place->line) {
        write_source_region(out, place);
    } else if (!has_file(place) && place->word_offset != NO_WORD_OFFSET) {
        json_open_object(out, "region");
        json_write_count(out, "byteOffset", (uint64_t)place->word_offset * sizeof(uint32_t));
        json_write_count(out, "byteLength", sizeof(uint32_t));
        json_close_object(out);
    }
    json_close_object(out);
    if (place->function) {
        json_open_array(out, "logicalLocations");
        json_open_object(out, NULL);
        json_write_text(out, "name", place->function);
        json_write_text(out, "kind", "function");
        json_close_object(out);
        json_close_array(out);
    }
    if (place->instruction)
        write_wrapped(out, "properties", "instruction", span_of(place->instruction));
}

static void write_location(Buffer *out, const char *name, const Annotation *place, const char *input)
{
    json_open_object(out, name);
    write_location_members(out, place, input);
    json_close_object(out);
}

static void write_notes(Buffer *out, Annotations notes, const char *input)
{
    json_open_array(out, "relatedLocations");
    for (size_t i = 0; i < notes.count; i++) {
        json_open_object(out, NULL);
        json_write_count(out, "id", i + 1);
        write_location_members(out, &notes.items[i], input);
        write_message(out, "message", notes.items[i].message);
        json_close_object(out);
    }
    json_close_array(out);
}

static void write_call_stack(Buffer *out, const OwnedDiagnostic *diagnostic, const char *input)
{
    json_open_array(out, "stacks");
    json_open_object(out, NULL);
    json_open_array(out, "frames");
    for (size_t i = 0; i <= diagnostic->inlined_at.count; i++) {
        json_open_object(out, NULL);
        write_location(out, "location", i == 0 ? &diagnostic->headline : &diagnostic->inlined_at.items[i - 1], input);
        json_close_object(out);
    }
    json_close_array(out);
    json_close_object(out);
    json_close_array(out);
}

static void write_rule(Buffer *out, const char *code, Severity severity)
{
    json_open_object(out, NULL);
    json_write_text(out, "id", code);
    CodeDescription description;
    for (size_t i = 0; optimizer_describe_code(i, &description); i++) {
        if (strcmp(description.code, code) == 0) {
            write_message(out, "shortDescription", description.summary);
            severity = description.severity;
        }
    }
    write_wrapped(out, "defaultConfiguration", "level", span_of(levels[severity]));
    json_close_object(out);
}

/* Adds the rule if it is new. */
static size_t rule_index(SarifLog *log, const OwnedDiagnostic *diagnostic)
{
    size_t index = string_list_find(&log->codes, diagnostic->code);
    if (index == log->codes.count)
        write_rule(&log->rules, string_list_add(&log->codes, copy_string(diagnostic->code)), diagnostic->severity);
    return index;
}

void sarif_add(SarifLog *log, const char *input, const OwnedDiagnostic *diagnostic)
{
    const Annotation *headline = &diagnostic->headline;
    Buffer *out = &log->results;
    if (path_is_stdin(input))
        input = "stdin";
    buffer_append_text(out, out->size > 0 ? ",\n" : "\n");

    Buffer result = {0};
    json_open_object(&result, NULL);
    json_write_text(&result, "ruleId", diagnostic->code);
    json_write_count(&result, "ruleIndex", rule_index(log, diagnostic));
    json_write_text(&result, "level", levels[diagnostic->severity]);
    write_message(&result, "message", headline->message);
    if (has_file(headline))
        write_artifact(&result, "analysisTarget", input);
    json_open_array(&result, "locations");
    write_location(&result, NULL, headline, input);
    json_close_array(&result);
    if (diagnostic->notes.count > 0)
        write_notes(&result, diagnostic->notes, input);
    if (diagnostic->inlined_at.count > 0)
        write_call_stack(&result, diagnostic, input);
    if (headline->word_offset != NO_WORD_OFFSET)
        buffer_printf(&result, ",\"properties\":{\"wordOffset\":%u}", headline->word_offset);
    json_close_object(&result);

    append_printable_json(out, buffer_span(&result));
    out->failed |= result.failed;
    buffer_free(&result);
}

void sarif_finish(SarifLog *log, const char *failure, Buffer *out)
{
    Buffer head = {0};
    buffer_append_text(&head, "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{");
    json_write_text(&head, "name", "spvopt");
    json_write_text(&head, "version", optimizer_version());
    json_open_array(&head, "rules");
    buffer_append(&head, buffer_span(&log->rules));
    buffer_append_text(&head, "]}},\"invocations\":[{");
    json_write_bool(&head, "executionSuccessful", !failure);
    if (failure) {
        buffer_append_text(&head, ",\"toolExecutionNotifications\":[{\"level\":\"error\"");
        write_message(&head, "message", failure);
        buffer_append_text(&head, "}]");
    }
    buffer_append_text(&head, "}],\"columnKind\":\"unicodeCodePoints\",\"results\":[");

    append_printable_json(out, buffer_span(&head));
    buffer_append(out, buffer_span(&log->results));
    buffer_append_text(out, "]}]}\n");
    out->failed |= head.failed || log->rules.failed || log->results.failed;
    buffer_free(&head);
    buffer_free(&log->rules);
    buffer_free(&log->results);
    string_list_free(&log->codes);
}
