#include "protocol/json_writer.h"

#include "base/base64.h"
#include "base/utf8.h"

#include <cJSON.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_ESCAPE = sizeof "\\u0000" - 1,
    ROOM_FOR_SCALAR = 32,   /* a number, or a string's quotes, with the margin that cJSON asks for */
    ROOM_AFTER_MODULE = 16, /* for the brackets and the line end that follow, which would otherwise move it */
};

static void begin_value(Buffer *out, const char *name)
{
    if (out->size > 0 && !strchr("{[:\n", out->data[out->size - 1]))
        buffer_append_text(out, ",");
    if (name) {
        buffer_append_text(out, "\"");
        buffer_append_text(out, name);
        buffer_append_text(out, "\":");
    }
}

void json_write_raw(Buffer *out, const char *name, Span json)
{
    begin_value(out, name);
    buffer_append(out, json);
}

void json_open_object(Buffer *out, const char *name)
{
    json_write_raw(out, name, span_of("{"));
}

void json_close_object(Buffer *out)
{
    buffer_append_text(out, "}");
}

void json_open_array(Buffer *out, const char *name)
{
    json_write_raw(out, name, span_of("["));
}

void json_close_array(Buffer *out)
{
    buffer_append_text(out, "]");
}

static void print_scalar(Buffer *out, cJSON scalar, size_t most_bytes)
{
    char *room = most_bytes <= INT_MAX ? buffer_reserve(out, most_bytes) : NULL;
    if (room && cJSON_PrintPreallocated(&scalar, room, (int)most_bytes, false))
        out->size += strlen(room);
    else
        out->failed = true;
}

static bool needs_no_escape(Span text)
{
    for (const char *c = text.data; c < text.data + text.size; c++) {
        if (*c < ' ' || *c > '~' || *c == '"' || *c == '\\')
            return false;
    }
    return true;
}

void json_write_span(Buffer *out, const char *name, Span text)
{
    /* Names and hashes are most of what is written. */
    if (text.size == 0 || needs_no_escape(text)) {
        json_write_raw(out, name, span_of("\""));
        buffer_append(out, text);
        buffer_append_text(out, "\"");
        return;
    }
    Buffer valid = {0};
    append_valid_utf8(&valid, text);
    buffer_append(&valid, (Span){"", 1});
    out->failed |= valid.failed;
    begin_value(out, name);
    print_scalar(out, (cJSON){.type = cJSON_String, .valuestring = valid.data},
                 valid.size * LONGEST_ESCAPE + ROOM_FOR_SCALAR);
    buffer_free(&valid);
}

void json_write_text(Buffer *out, const char *name, const char *text)
{
    if (text)
        json_write_span(out, name, span_of(text));
}

void json_write_text_or_null(Buffer *out, const char *name, const char *text)
{
    if (text)
        json_write_text(out, name, text);
    else
        json_write_raw(out, name, span_of("null"));
}

void json_write_buffer(Buffer *out, const char *name, Buffer *text)
{
    out->failed |= text->failed;
    json_write_span(out, name, buffer_span(text));
    buffer_free(text);
}

void json_write_key(Buffer *out, Span key)
{
    json_write_span(out, NULL, key);
    buffer_append_text(out, ":");
}

void json_write_bool(Buffer *out, const char *name, bool value)
{
    json_write_raw(out, name, span_of(value ? "true" : "false"));
}

void json_write_count(Buffer *out, const char *name, uint64_t count)
{
    char digits[sizeof "18446744073709551615"];
    json_write_raw(out, name, (Span){digits, (size_t)snprintf(digits, sizeof digits, "%" PRIu64, count)});
}

void json_write_number(Buffer *out, const char *name, double number)
{
    begin_value(out, name);
    print_scalar(out, (cJSON){.type = cJSON_Number, .valuedouble = number}, ROOM_FOR_SCALAR);
}

void json_write_base64(Buffer *out, const char *name, Span bytes)
{
    json_write_raw(out, name, span_of("\""));
    buffer_reserve(out, base64_encoded_size(bytes.size) + ROOM_AFTER_MODULE);
    base64_encode(out, bytes);
    buffer_append_text(out, "\"");
}
