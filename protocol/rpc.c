#include "protocol/rpc.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_DECODED_ID = JSON_MAX_TEXT_BYTES + 2, /* with its quotes */
};

static const char reply_start[] = "{\"jsonrpc\":\"2.0\",\"id\":";
static const char result_key[] = "\"result\":";
static const char error_key[] = "\"error\":";

static bool is_valid_id(Span id)
{
    JsonType type = json_type(id);
    return type == JSON_STRING || type == JSON_NUMBER || type == JSON_NULL;
}

static Span *request_part(Span key, RpcRequest *request, Span *version)
{
    if (json_string_equals(key, "jsonrpc"))
        return version;
    if (json_string_equals(key, "id"))
        return &request->id;
    if (json_string_equals(key, "method"))
        return &request->method;
    return json_string_equals(key, "params") ? &request->params : NULL;
}

static bool read_request_parts(Span object, RpcRequest *request, Problem *problem)
{
    if (json_type(object) != JSON_OBJECT)
        return refuse(problem, "a request must be an object");

    Span version = {0};
    Span key;
    Span value;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &value);) {
        Span *part = request_part(key, request, &version);
        if (part && part->data)
            return refuse(problem, "%.*s is given twice", json_quoted_length(key), key.data);
        if (part)
            *part = value;
    }

    if (request->id.data && !is_valid_id(request->id))
        return refuse(problem, "\"id\" must be a string, a number or null");
    if (!json_string_equals(version, "2.0"))
        return refuse(problem, "\"jsonrpc\" must be \"2.0\"");
    if (json_type(request->method) != JSON_STRING)
        return refuse(problem, "\"method\" must be a string");
    /* The specification has no place for null, but Emacs sends it for "no parameters". */
    JsonType params = json_type(request->params);
    if (params != JSON_OBJECT && params != JSON_ARRAY && params != JSON_ABSENT && params != JSON_NULL)
        return refuse(problem, "\"params\" must be an object or an array");
    return true;
}

bool rpc_read_request(Span value, RpcRequest *request, Problem *problem)
{
    *request = (RpcRequest){0};
    if (read_request_parts(value, request, problem))
        return true;
    if (!is_valid_id(request->id))
        request->id = span_of("null");
    return false;
}

bool rpc_read_params(Span params, const char *const *known, Span *values, Problem *problem)
{
    JsonCursor cursor = json_enter(params);
    Span key;
    Span value;
    if (json_type(params) == JSON_ARRAY && json_next_element(&cursor, &value))
        return refuse(problem, "parameters are given by name, in an object");
    for (size_t given = 0; json_next_member(&cursor, &key, &value);) {
        const char *const *name = known;
        while (*name && !json_string_equals(key, *name))
            name++;
        if (!*name)
            return refuse(problem, "unknown parameter %.*s", json_quoted_length(key), key.data);
        if (given >> (name - known) & 1)
            return refuse(problem, "\"%s\" is given twice", *name);
        given |= (size_t)1 << (name - known);
        values[name - known] = value;
    }
    return true;
}

void rpc_begin_request(Buffer *out, size_t id, const char *method)
{
    buffer_printf(out, "{\"jsonrpc\":\"2.0\",\"id\":%zu,\"method\":\"%s\",\"params\":", id, method);
}

void rpc_begin_reply(Buffer *out, Span id)
{
    buffer_append_text(out, reply_start);
    buffer_append(out, id);
    buffer_append_text(out, ",");
}

Span rpc_id_of_reply_start(Span start)
{
    return (Span){start.data + strlen(reply_start), start.size - strlen(reply_start) - strlen(",")};
}

bool rpc_ids_equal(Span a, Span b)
{
    if (spans_equal(a, b))
        return true;
    /* A cancellation is held against every open request, so a huge id must not be searched each time. */
    if (a.size > LONGEST_DECODED_ID || b.size > LONGEST_DECODED_ID)
        return false;
    if (!memchr(a.data, '\\', a.size) && !memchr(b.data, '\\', b.size))
        return false;
    Problem problem;
    char *text = json_read_string(a, "id", &problem);
    bool equal = text && json_string_equals(b, text);
    free(text);
    return equal;
}

void answer_print(Buffer *out, const Answer *answer)
{
    buffer_append_text(out, answer->code == RPC_OK ? result_key : error_key);
    json_write_answer(out, NULL, answer);
}

bool printed_answer_is_error(Span printed)
{
    return span_starts_with(printed, error_key);
}

Span printed_answer_body(Span printed)
{
    const char *key = printed_answer_is_error(printed) ? error_key : result_key;
    return span_starts_with(printed, key) ? span_after(printed, strlen(key)) : (Span){"", 0};
}
