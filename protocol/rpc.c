#include "protocol/rpc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool rpc_check_params(Span params, const char *const *known, Problem *problem)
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
    if (!memchr(a.data, '\\', a.size) && !memchr(b.data, '\\', b.size))
        return false;
    Problem problem;
    char *text = json_read_string(a, "id", &problem);
    bool equal = text && json_string_equals(b, text);
    free(text);
    return equal;
}

Answer answer_result(cJSON *result)
{
    return (Answer){.code = RPC_OK, .body = result};
}

Answer answer_error(RpcCode code, const char *format, ...)
{
    Problem message;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);

    Answer answer = {.code = code, .body = cJSON_CreateObject()};
    cJSON_AddNumberToObject(answer.body, "code", code);
    json_add_text(answer.body, "message", message.text);
    return answer;
}

static Answer with_limit(Answer answer, const char *limit, size_t value)
{
    cJSON_AddStringToObject(answer_data(&answer), "limit", limit);
    cJSON_AddNumberToObject(answer_data(&answer), "value", (double)value);
    return answer;
}

Answer answer_limit_passed(const char *what, const char *limit, size_t value)
{
    return with_limit(answer_error(RPC_LIMIT_PASSED, "%s: the daemon's %s is %zu", what, limit, value), limit, value);
}

Answer answer_busy(const char *message, size_t retry_after_ms)
{
    Answer answer = answer_error(RPC_BUSY, "%s", message);
    cJSON_AddNumberToObject(answer_data(&answer), "retryAfterMs", (double)retry_after_ms);
    return answer;
}

Answer answer_timed_out(size_t timeout_ms)
{
    return with_limit(answer_error(RPC_LIMIT_PASSED, "the request timed out: its timeoutMs is %zu", timeout_ms),
                      "timeoutMs", timeout_ms);
}

Answer answer_out_of_memory(void)
{
    Answer answer = answer_error(RPC_LIMIT_PASSED, "out of memory");
    cJSON_AddStringToObject(answer_data(&answer), "limit", "memory");
    return answer;
}

cJSON *answer_data(Answer *answer)
{
    cJSON *data = cJSON_GetObjectItemCaseSensitive(answer->body, "data");
    return data ? data : cJSON_AddObjectToObject(answer->body, "data");
}

void answer_print(Buffer *out, const Answer *answer)
{
    buffer_append_text(out, answer->code == RPC_OK ? result_key : error_key);
    json_print(out, answer->body);
    if (answer->module.data)
        json_append_module(out, "module", answer->module);
    if (answer->debug_module.data)
        json_append_module(out, "debugModule", answer->debug_module);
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

static bool read_error(Span error, Answer *answer, Problem *problem)
{
    answer->body = cJSON_ParseWithLength(error.data, error.size);
    const cJSON *code = cJSON_GetObjectItemCaseSensitive(answer->body, "code");
    const cJSON *message = cJSON_GetObjectItemCaseSensitive(answer->body, "message");
    if (!cJSON_IsNumber(code) || code->valueint == RPC_OK || !cJSON_IsString(message))
        return refuse(problem, "the error lacks a code or a message");
    answer->code = (RpcCode)code->valueint;
    return true;
}

static bool read_module(Span value, const char *name, Buffer *room, Span *module, Problem *problem)
{
    buffer_clear(room);
    bool valid = json_read_base64(value, name, room, problem);
    *module = buffer_span(room);
    return valid;
}

bool answer_read_result(Span result, Answer *answer, Buffer *module, Buffer *debug_module, Problem *problem)
{
    if (json_type(result) != JSON_OBJECT)
        return refuse(problem, "the reply has neither a result object nor an error");
    answer->body = cJSON_CreateObject();
    Span key;
    Span value;
    for (JsonCursor members = json_enter(result); json_next_member(&members, &key, &value);) {
        if (json_string_equals(key, "module")) {
            if (!read_module(value, "module", module, &answer->module, problem))
                return false;
            continue;
        }
        if (json_string_equals(key, "debugModule")) {
            if (!read_module(value, "debugModule", debug_module, &answer->debug_module, problem))
                return false;
            continue;
        }
        char *name = json_read_string(key, "a member's name", problem);
        if (!name)
            return false;
        cJSON_AddItemToObject(answer->body, name, cJSON_ParseWithLength(value.data, value.size));
        free(name);
    }
    return true;
}

bool answer_read(Span reply, Answer *answer, Buffer *module, Buffer *debug_module, Problem *problem)
{
    *answer = (Answer){0};
    Span result = json_member(reply, "result");
    Span error = result.data ? (Span){0} : json_member(reply, "error");
    bool valid = error.data ? read_error(error, answer, problem)
                            : answer_read_result(result, answer, module, debug_module, problem);
    if (!valid)
        answer_free(answer);
    return valid;
}

void answer_free(Answer *answer)
{
    cJSON_Delete(answer->body);
    *answer = (Answer){0};
}
