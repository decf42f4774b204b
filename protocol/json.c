#include "protocol/json.h"

#include "base/base64.h"

#include <cJSON.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
    LONGEST_QUOTATION = 80,
    SURROGATE_MASK = 0xFC00,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
};

static Span between_quotes(Span string)
{
    return (Span){string.data + 1, string.size - 2};
}

static bool has_escapes(Span string)
{
    return memchr(string.data, '\\', string.size) != NULL;
}

/* The code unit of the escape at `at`, if that is a \u; or -1. */
static long escaped_unit(Span text, size_t at)
{
    if (!span_starts_with(span_after(text, at), "\\u"))
        return -1;
    char digits[5] = {0};
    memcpy(digits, text.data + at + strlen("\\u"), 4);
    return strtol(digits, NULL, 16);
}

static bool has_escaped_nul(Span string)
{
    for (size_t i = 0; i < string.size; i++) {
        if (string.data[i] == '\\' && escaped_unit(string, i++) == 0)
            return true;
    }
    return false;
}

bool json_has_lone_surrogate(Span value)
{
    for (size_t i = 0; i < value.size; i++) {
        long half = value.data[i] == '\\' ? escaped_unit(value, i++) & SURROGATE_MASK : 0;
        if (half == HIGH_SURROGATE && (escaped_unit(value, i - 1 + LONGEST_ESCAPE) & SURROGATE_MASK) == LOW_SURROGATE)
            i += LONGEST_ESCAPE;
        else if (half == HIGH_SURROGATE || half == LOW_SURROGATE)
            return true;
    }
    return false;
}

/* cJSON would silently end the string at a NUL. With the surrogates checked too, it fails only for lack of memory. */
static bool fits_c(Span string)
{
    return !has_escaped_nul(string) && !json_has_lone_surrogate(string);
}

static cJSON *decode_string(Span string)
{
    return fits_c(string) ? cJSON_ParseWithLength(string.data, string.size) : NULL;
}

/* The caller frees it. */
static char *copy_decoded(Span string)
{
    cJSON *decoded = cJSON_ParseWithLength(string.data, string.size);
    char *text = decoded ? strdup(decoded->valuestring) : NULL;
    cJSON_Delete(decoded);
    return text;
}

bool json_string_equals(Span value, const char *text)
{
    /* Most comparisons are of a key with names that it is not, and end at the first character. */
    if (json_type(value) != JSON_STRING || (*text && value.data[1] != *text && value.data[1] != '\\') ||
        between_quotes(value).size > strlen(text) * LONGEST_ESCAPE)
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

void json_members(Span object, const JsonMember *wanted, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *wanted[i].value = (Span){0};
    Span key;
    Span value;
    JsonCursor members = json_type(object) == JSON_OBJECT ? json_enter(object) : (JsonCursor){0};
    while (json_next_member(&members, &key, &value)) {
        for (size_t i = 0; i < count; i++) {
            if (!wanted[i].value->data && json_string_equals(key, wanted[i].name))
                *wanted[i].value = value;
        }
    }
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
    if (!fits_c(value)) {
        refuse(problem, "\"%s\" holds a NUL or half of a surrogate pair", name);
        return NULL;
    }
    char *text = copy_decoded(value);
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
    out->failed |= !decoded && fits_c(value);
    if (out->failed && !decoded)
        return refuse_for_lack_of_memory(problem);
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
    long unit = escaped_unit(text, (*at)++);
    if (unit < 0)
        return text.data[*at] == 'n' || text.data[*at] == 'r' ? '\n' : '/';
    *at += 4;
    return (char)unit;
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

const char *json_text(Span value, MemoryRegion *memory)
{
    if (json_type(value) != JSON_STRING)
        return NULL;
    if (!has_escapes(value))
        return region_copy(memory, between_quotes(value)).data;
    return json_has_lone_surrogate(value) ? NULL : region_adopt(memory, copy_decoded(value));
}

double json_number(Span value)
{
    /* The protocol's own numbers are whole, and reading one takes no memory. */
    size_t whole = 0;
    bool is_negative = span_starts_with(value, "-");
    if (json_type(value) != JSON_NUMBER)
        return NAN;
    if (span_to_size(span_after(value, is_negative), &whole) && whole < SIZE_MAX)
        return is_negative ? -(double)whole : (double)whole;
    cJSON *parsed = cJSON_ParseWithLength(value.data, value.size);
    double number = cJSON_GetNumberValue(parsed);
    cJSON_Delete(parsed);
    return number;
}

uint32_t json_count(Span value, uint32_t otherwise)
{
    double number = json_number(value);
    return number >= 0 && number <= UINT32_MAX ? (uint32_t)number : otherwise;
}

size_t json_length(Span value)
{
    size_t count = 0;
    Span element;
    for (JsonCursor cursor = json_enter(value); json_type(value) == JSON_ARRAY && json_next_element(&cursor, &element);)
        count++;
    return count;
}
