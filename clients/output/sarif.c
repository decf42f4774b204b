#include "clients/output/sarif.h"

#include "base/io/files.h"
#include "clients/output/excerpt.h"
#include "clients/output/messages.h"
#include "opt/optimize.h"
#include "protocol/diagnostics.h"
#include "protocol/members.h"

#include <string.h>

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

static cJSON *add_element(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_buffer(cJSON *object, const char *name, Buffer *text)
{
    buffer_append(text, (Span){"", 1});
    json_add_text(object, name, text->failed ? "" : text->data);
    buffer_free(text);
}

/* In a message, braces mark placeholders, and `[text](target)` is a link. A name from a module must make neither. */
static void add_message(cJSON *object, const char *name, const char *text)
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
    add_buffer(cJSON_AddObjectToObject(object, name), "text", &escaped);
}

static bool is_separator(char character)
{
    return character == '/' || character == '\\';
}

/* A module may have been compiled on Windows, whatever this machine is. A relative path stays a relative reference. */
static void add_artifact(cJSON *object, const char *name, const char *path)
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
    add_buffer(cJSON_AddObjectToObject(object, name), "uri", &uri);
}

static void add_source_region(cJSON *physical, const cJSON *place)
{
    const char *source_line = text_member(place, "sourceLine", NULL);
    uint32_t line = number_member(place, "line");
    uint32_t column = number_member(place, "column");
    cJSON *region = cJSON_AddObjectToObject(physical, "region");
    cJSON_AddNumberToObject(region, "startLine", line);
    if (column > 0)
        cJSON_AddNumberToObject(region, "startColumn",
                                source_line ? column_in_characters(source_line, column) : column);
    if (!source_line)
        return;
    /* A snippet is all of its region's text, and a context must be larger than what it surrounds. */
    if (column > 1) {
        region = cJSON_AddObjectToObject(physical, "contextRegion");
        cJSON_AddNumberToObject(region, "startLine", line);
    }
    json_add_text(cJSON_AddObjectToObject(region, "snippet"), "text", source_line);
}

/* `place` is a diagnostic, a note or a frame. */
static void fill_location(cJSON *location, const cJSON *place, const char *input)
{
    const char *source = text_member(place, "file", "");
    cJSON *physical = cJSON_AddObjectToObject(location, "physicalLocation");
    add_artifact(physical, "artifactLocation", *source ? source : input);
    if (*source && number_member(place, "line")) {
        add_source_region(physical, place);
    } else if (!*source && has_number(place, "wordOffset")) {
        cJSON *region = cJSON_AddObjectToObject(physical, "region");
        cJSON_AddNumberToObject(region, "byteOffset", (double)number_member(place, "wordOffset") * sizeof(uint32_t));
        cJSON_AddNumberToObject(region, "byteLength", sizeof(uint32_t));
    }
    const char *function = text_member(place, "function", NULL);
    if (function) {
        cJSON *logical = add_element(cJSON_AddArrayToObject(location, "logicalLocations"));
        json_add_text(logical, "name", function);
        cJSON_AddStringToObject(logical, "kind", "function");
    }
    const char *instruction = text_member(place, "instruction", NULL);
    if (instruction)
        json_add_text(cJSON_AddObjectToObject(location, "properties"), "instruction", instruction);
}

static void add_notes(cJSON *result, const cJSON *diagnostic, const char *input)
{
    const cJSON *note = first_element(diagnostic, "notes");
    cJSON *related = note ? cJSON_AddArrayToObject(result, "relatedLocations") : NULL;
    for (int id = 1; note; note = note->next) {
        cJSON *location = add_element(related);
        cJSON_AddNumberToObject(location, "id", id++);
        fill_location(location, note, input);
        add_message(location, "message", text_member(note, "message", ""));
    }
}

static void add_call_stack(cJSON *result, const cJSON *diagnostic, const char *input)
{
    const cJSON *caller = first_element(diagnostic, "inlinedAt");
    if (!caller)
        return;
    cJSON *frames = cJSON_AddArrayToObject(add_element(cJSON_AddArrayToObject(result, "stacks")), "frames");
    fill_location(cJSON_AddObjectToObject(add_element(frames), "location"), diagnostic, input);
    for (; caller; caller = caller->next)
        fill_location(cJSON_AddObjectToObject(add_element(frames), "location"), caller, input);
}

static const char *level_for(const char *severity)
{
    if (strcmp(severity, "remark") == 0)
        return "note";
    return strcmp(severity, "warning") == 0 ? "warning" : "error";
}

static void fill_rule(cJSON *rule, const char *code, const char *severity)
{
    json_add_text(rule, "id", code);
    CodeDescription description;
    for (size_t i = 0; optimizer_describe_code(i, &description); i++) {
        if (strcmp(description.code, code) == 0) {
            add_message(rule, "shortDescription", description.summary);
            severity = severity_name(description.severity);
        }
    }
    cJSON_AddStringToObject(cJSON_AddObjectToObject(rule, "defaultConfiguration"), "level", level_for(severity));
}

/* Adds the rule if it is new. */
static int rule_index(SarifLog *log, const char *code, const char *severity)
{
    if (!log->rules)
        log->rules = cJSON_CreateArray();
    int index = 0;
    for (const cJSON *rule = log->rules->child; rule; rule = rule->next, index++) {
        if (strcmp(text_member(rule, "id", ""), code) == 0)
            return index;
    }
    fill_rule(add_element(log->rules), code, severity);
    return index;
}

void sarif_add(SarifLog *log, const cJSON *diagnostic)
{
    const char *code = text_member(diagnostic, "code", "unknown");
    const char *severity = text_member(diagnostic, "severity", "error");
    const char *input = text_member(diagnostic, "input", "");
    if (path_is_stdin(input))
        input = "stdin";

    cJSON *result = cJSON_CreateObject();
    json_add_text(result, "ruleId", code);
    cJSON_AddNumberToObject(result, "ruleIndex", rule_index(log, code, severity));
    cJSON_AddStringToObject(result, "level", level_for(severity));
    add_message(result, "message", text_member(diagnostic, "message", ""));
    if (*text_member(diagnostic, "file", ""))
        add_artifact(result, "analysisTarget", input);
    fill_location(add_element(cJSON_AddArrayToObject(result, "locations")), diagnostic, input);
    add_notes(result, diagnostic, input);
    add_call_stack(result, diagnostic, input);
    if (has_number(diagnostic, "wordOffset"))
        cJSON_AddNumberToObject(cJSON_AddObjectToObject(result, "properties"), "wordOffset",
                                number_member(diagnostic, "wordOffset"));

    buffer_append_text(&log->results, log->results.size > 0 ? ",\n" : "\n");
    append_json(&log->results, result);
    cJSON_Delete(result);
}

void sarif_finish(SarifLog *log, const char *failure, Buffer *out)
{
    cJSON *driver = cJSON_CreateObject();
    cJSON_AddStringToObject(driver, "name", "spvopt");
    cJSON_AddStringToObject(driver, "version", optimizer_version());
    cJSON_AddItemToObject(driver, "rules", log->rules ? log->rules : cJSON_CreateArray());

    cJSON *invocation = cJSON_CreateObject();
    cJSON_AddBoolToObject(invocation, "executionSuccessful", !failure);
    if (failure) {
        cJSON *notification = add_element(cJSON_AddArrayToObject(invocation, "toolExecutionNotifications"));
        cJSON_AddStringToObject(notification, "level", "error");
        add_message(notification, "message", failure);
    }

    buffer_append_text(out, "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":");
    append_json(out, driver);
    buffer_append_text(out, "},\"invocations\":[");
    append_json(out, invocation);
    buffer_append_text(out, "],\"columnKind\":\"unicodeCodePoints\",\"results\":[");
    buffer_append(out, buffer_span(&log->results));
    buffer_append_text(out, "]}]}\n");
    out->failed |= log->results.failed;

    cJSON_Delete(driver);
    cJSON_Delete(invocation);
    buffer_free(&log->results);
    log->rules = NULL;
}
