#include "clients/bazel/work_request.h"

#include "protocol/json_writer.h"

#include <stdint.h>
#include <stdlib.h>

/* Whether `character` ends the object. */
static bool cutter_step(ObjectCutter *cutter, char character)
{
    if (cutter->in_string) {
        cutter->in_string = cutter->after_backslash || character != '"';
        cutter->after_backslash = !cutter->after_backslash && character == '\\';
        return character == '\n'; /* no string spans lines, so waiting for its end would hang */
    }
    cutter->in_string = character == '"';
    if (character == '{')
        cutter->depth++;
    else if (character == '}' && cutter->depth > 0)
        cutter->depth--;
    return cutter->depth == 0;
}

bool cut_object(ObjectCutter *cutter, Span *text, Span *object)
{
    *text = span_trim_start(*text);
    while (cutter->searched < text->size) {
        if (cutter_step(cutter, text->data[cutter->searched++])) {
            *object = (Span){text->data, cutter->searched};
            *text = span_after(*text, cutter->searched);
            *cutter = (ObjectCutter){0};
            return true;
        }
    }
    return false;
}

/* Protocol buffers' JSON lets a member have its name from the .proto file too, and takes null for its default. */
static Span field(Span object, const char *name, const char *proto_name)
{
    Span value = json_member(object, name);
    if (json_type(value) == JSON_ABSENT)
        value = json_member(object, proto_name);
    return json_type(value) == JSON_NULL ? (Span){0} : value;
}

static bool read_id(Span value, size_t *id, Problem *problem)
{
    Span digits = json_type(value) == JSON_STRING ? (Span){value.data + 1, value.size - 2} : value;
    return !value.data || (span_to_size(digits, id) && *id <= INT32_MAX) ||
           refuse(problem, "requestId must be a whole number below 2^31, not %.*s", json_quoted_length(value),
                  value.data);
}

static bool read_arguments(Span list, StringList *arguments, Problem *problem)
{
    if (list.data && json_type(list) != JSON_ARRAY)
        return refuse(problem, "arguments must be an array of strings");
    Span value;
    for (JsonCursor cursor = json_enter(list); json_next_element(&cursor, &value);) {
        char *argument = json_read_string(value, "arguments", problem);
        if (!argument)
            return false;
        string_list_add(arguments, argument);
    }
    return true;
}

static bool read_sandbox(Span value, char **sandbox, Problem *problem)
{
    if (!value.data || json_string_equals(value, ""))
        return true;
    *sandbox = json_read_string(value, "sandboxDir", problem);
    return *sandbox != NULL;
}

static bool check_object(Span text, Problem *problem)
{
    JsonFault fault;
    if (!span_starts_with(text, "{"))
        return refuse(problem, "it is not a JSON object; the rule must set requires-worker-protocol to json");
    return json_check(text, &fault) || refuse(problem, "%s at byte %zu", fault.reason, fault.offset);
}

RequestStatus work_request_read(WorkRequest *request, Span text, Problem *problem)
{
    *request = (WorkRequest){0};
    if (!check_object(text, problem) || !read_id(field(text, "requestId", "request_id"), &request->id, problem))
        return REQUEST_UNREADABLE;
    request->is_cancel = span_equals(json_member(text, "cancel"), "true");
    bool valid =
        request->is_cancel || (read_arguments(field(text, "arguments", "arguments"), &request->arguments, problem) &&
                               read_sandbox(field(text, "sandboxDir", "sandbox_dir"), &request->sandbox, problem));
    return valid ? REQUEST_READ : REQUEST_REFUSED;
}

void work_request_free(WorkRequest *request)
{
    string_list_free(&request->arguments);
    free(request->sandbox);
}

void work_response_print(Buffer *out, size_t id, int exit_code, Span output, bool was_cancelled)
{
    json_open_object(out, NULL);
    json_write_number(out, "exitCode", exit_code);
    json_write_span(out, "output", output);
    json_write_count(out, "requestId", id);
    if (was_cancelled)
        json_write_bool(out, "wasCancelled", true);
    json_close_object(out);
    buffer_append_text(out, "\n");
}
