#include "protocol/option_lists.h"

#include "opt/context/options.h"
#include "protocol/json_writer.h"

#include <stdlib.h>
#include <string.h>

/* Appends a string that must be one item of the list, so it may hold none of `separators`. */
static bool append_item(Span string, const char *name, const char *separators, Buffer *out, Problem *problem)
{
    char *text = json_read_string(string, name, problem);
    if (!text)
        return false;
    bool is_one_item = *text && !text[strcspn(text, separators)];
    buffer_append_text(out, text);
    free(text);
    if (!is_one_item)
        return refuse(problem, "\"%s\" cannot hold %.*s", name, json_quoted_length(string), string.data);
    return out->size <= JSON_MAX_TEXT_BYTES ||
           refuse(problem, "\"%s\" is longer than %d bytes", name, JSON_MAX_TEXT_BYTES);
}

static bool append_number(Span number, const char *name, Buffer *out, Problem *problem)
{
    double value = json_number(number);
    double limit = (double)LARGEST_OPTION_NUMBER + 1;
    if (!(value > -limit && value < limit))
        return refuse(problem, "in \"%s\", %.*s may have lost digits on its way: give it as a string", name,
                      json_quoted_length(number), number.data);
    /* JSON does not tell 2.0 from 2, so either will do for an integer. */
    if (value == (double)(int64_t)value)
        buffer_printf(out, "%.0f", value);
    else
        buffer_append(out, number);
    return true;
}

static bool append_value(Span value, const char *name, Buffer *out, Problem *problem)
{
    switch (json_type(value)) {
    case JSON_BOOLEAN:
        buffer_append(out, value);
        return true;
    case JSON_NUMBER:
        return append_number(value, name, out, problem);
    case JSON_STRING:
        return append_item(value, name, ",=", out, problem);
    default:
        return refuse(problem, "in \"%s\", a value is a boolean, a number or a string, not %.*s", name,
                      json_quoted_length(value), value.data);
    }
}

bool read_values(Span object, const char *name, Buffer *out, Problem *problem)
{
    if (json_type(object) != JSON_OBJECT)
        return refuse(problem, "\"%s\" must be an object", name);
    Span key;
    Span value;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &value);) {
        if (out->size > 0)
            buffer_append_text(out, ",");
        if (!append_item(key, name, ",=", out, problem))
            return false;
        buffer_append_text(out, "=");
        if (!append_value(value, name, out, problem))
            return false;
    }
    return true;
}

bool read_lines(Span array, const char *name, Buffer *out, Problem *problem)
{
    if (json_type(array) != JSON_ARRAY)
        return refuse(problem, "\"%s\" must be an array of strings", name);
    Span line;
    for (JsonCursor elements = json_enter(array); json_next_element(&elements, &line);) {
        if (out->size > 0)
            buffer_append_text(out, "\n");
        if (!append_item(line, name, "\n", out, problem))
            return false;
    }
    return true;
}

/* Takes the text up to the next separator, and moves past that. */
static Span take_item(Span *text, char separator)
{
    const char *end = memchr(text->data, separator, text->size);
    Span item = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = span_after(*text, item.size + (end != NULL));
    return item;
}

static bool has_value_for(Span text, Span id)
{
    while (text.size > 0) {
        if (spans_equal(take_item(&text, '='), id))
            return true;
        take_item(&text, ',');
    }
    return false;
}

void write_values(Buffer *out, const char *name, Span text)
{
    json_open_object(out, name);
    while (text.size > 0) {
        Span id = take_item(&text, '=');
        Span value = take_item(&text, ',');
        if (has_value_for(text, id))
            continue;
        json_write_key(out, id);
        json_write_span(out, NULL, value);
    }
    json_close_object(out);
}

void write_lines(Buffer *out, const char *name, Span text)
{
    json_open_array(out, name);
    while (text.size > 0)
        json_write_span(out, NULL, take_item(&text, '\n'));
    json_close_array(out);
}
