#include "protocol/json.h"

#include "base/allocate.h"
#include "base/base64.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
    LONGEST_QUOTATION = 80,
    ROOM_AFTER_MODULE = 16, /* for the brackets and the line end that follow, which would otherwise move it */
};

static Span between_quotes(Span string)
{
    return (Span){string.data + 1, string.size - 2};
}

static bool has_escapes(Span string)
{
    return memchr(string.data, '\\', string.size) != NULL;
}

static bool has_escaped_nul(Span string)
{
    for (size_t i = 0; i < string.size; i++) {
        if (string.data[i] == '\\' && span_starts_with(span_after(string, ++i), "u0000"))
            return true;
    }
    return false;
}

/* cJSON refuses half of a surrogate pair, but would silently end the string at a NUL. */
static cJSON *decode_string(Span string)
{
    return has_escaped_nul(string) ? NULL : cJSON_ParseWithLength(string.data, string.size);
}

bool json_string_equals(Span value, const char *text)
{
    if (json_type(value) != JSON_STRING || between_quotes(value).size > strlen(text) * LONGEST_ESCAPE)
        return false;
    if (!has_escapes(value))
        return span_equals(between_quotes(value), text);
    cJSON *decoded = decode_string(value);
    bool equal = decoded && strcmp(decoded->valuestring, text) == 0;
    cJSON_Delete(decoded);
    return equal;
}

Span json_member(Span object, const char *name)
{
    Span key;
    Span value;
    JsonCursor members = json_type(object) == JSON_OBJECT ? json_enter(object) : (JsonCursor){0};
    while (json_next_member(&members, &key, &value)) {
        if (json_string_equals(key, name))
            return value;
    }
    return (Span){0};
}

int json_quoted_length(Span value)
{
    return value.size < LONGEST_QUOTATION ? (int)value.size : LONGEST_QUOTATION;
}

char *json_read_string(Span value, const char *name, Problem *problem)
{
    if (json_type(value) != JSON_STRING) {
        refuse(problem, "\"%s\" must be a string", name);
        return NULL;
    }
    if (between_quotes(value).size > JSON_MAX_TEXT_BYTES) {
        refuse(problem, "\"%s\" is longer than %d bytes", name, JSON_MAX_TEXT_BYTES);
        return NULL;
    }
    cJSON *decoded = decode_string(value);
    if (!decoded) {
        refuse(problem, "\"%s\" holds a NUL or half of a surrogate pair", name);
        return NULL;
    }
    char *text = strdup(decoded->valuestring);
    cJSON_Delete(decoded);
    if (!text)
        refuse_for_lack_of_memory(problem);
    return text;
}

static bool decode_base64(Span text, const char *name, Buffer *out, Problem *problem)
{
    size_t bad_offset = 0;
    if (base64_decode(out, text, &bad_offset))
        return true;
    if (out->failed)
        return refuse(problem, "there is not enough memory for \"%s\"", name);
    if (bad_offset == text.size)
        return refuse(problem, "\"%s\" is not base64: it is cut short", name);
    return refuse(problem, "\"%s\" is not base64: the character at offset %zu does not belong", name, bad_offset);
}

bool json_read_base64(Span value, const char *name, Buffer *out, Problem *problem)
{
    if (json_type(value) != JSON_STRING)
        return refuse(problem, "\"%s\" must be a base64 string", name);
    if (!has_escapes(value))
        return decode_base64(between_quotes(value), name, out, problem);

    /* Some JSON writers escape '/', '+' or '=', and some base64 writers break lines. Only they pay for a copy. */
    cJSON *decoded = decode_string(value);
    if (!decoded)
        return refuse(problem, "\"%s\" is not base64: it holds a NUL or half of a surrogate pair", name);
    char *text = decoded->valuestring;
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        if (*c != '\r' && *c != '\n')
            text[length++] = *c;
    }
    bool valid = decode_base64((Span){text, length}, name, out, problem);
    cJSON_Delete(decoded);
    return valid;
}

/* The character that an escape stands for, if that is ASCII and matters to base64. Moves `at` to its last byte. */
static char read_escape(Span text, size_t *at)
{
    char kind = text.data[++*at];
    if (kind != 'u')
        return kind == 'n' || kind == 'r' ? '\n' : '/';
    char digits[5] = {0};
    memcpy(digits, text.data + *at + 1, 4);
    *at += 4;
    return (char)strtol(digits, NULL, 16);
}

bool json_base64_exceeds(Span value, size_t limit)
{
    if (json_type(value) != JSON_STRING || between_quotes(value).size / 4 * 3 + 2 <= limit)
        return false;
    Span text = between_quotes(value);
    size_t digits = 0;
    if (has_escapes(text)) {
        for (size_t i = 0; i < text.size; i++) {
            char c = text.data[i];
            if (c == '\\')
                c = read_escape(text, &i);
            digits += c != '\n' && c != '\r' && c != '=';
        }
    } else {
        for (digits = text.size; digits > 0 && text.size - digits < 2 && text.data[digits - 1] == '=';)
            digits--;
    }
    return digits / 4 * 3 + digits % 4 * 3 / 4 > limit;
}

cJSON *json_create_text(const char *text)
{
    Buffer valid = {0};
    append_valid_utf8(&valid, span_of(text));
    buffer_append(&valid, (Span){"", 1});
    cJSON *string = cJSON_CreateString(valid.failed ? "(out of memory)" : valid.data);
    buffer_free(&valid);
    return string;
}

void json_add_text(cJSON *object, const char *name, const char *text)
{
    cJSON_AddItemToObject(object, name, json_create_text(text));
}

void json_print(Buffer *out, const cJSON *value)
{
    char *text = cJSON_PrintUnformatted(value);
    if (text)
        buffer_append_text(out, text);
    else
        out->failed = true;
    cJSON_free(text);
}

void json_append_module(Buffer *out, const char *name, Span module)
{
    if (out->failed)
        return;
    out->size--; /* reopens the object */
    buffer_printf(out, "%s\"%s\":\"", out->data[out->size - 1] == '{' ? "" : ",", name);
    buffer_reserve(out, base64_encoded_size(module.size) + ROOM_AFTER_MODULE);
    base64_encode(out, module);
    buffer_append_text(out, "\"}");
}

void use_allocator_for_json(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = free});
}
