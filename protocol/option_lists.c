#include "protocol/option_lists.h"

#include "opt/context/options.h"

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
    cJSON *parsed = cJSON_ParseWithLength(number.data, number.size);
    double value = cJSON_GetNumberValue(parsed);
    cJSON_Delete(parsed);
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

/* Ends the text at the next separator, and moves past that. */
static const char *take_item(char **text, const char *separators)
{
    char *item = *text;
    *text += strcspn(item, separators);
    if (**text)
        *(*text)++ = '\0';
    return item;
}

cJSON *values_to_json(char *text)
{
    cJSON *object = cJSON_CreateObject();
    while (*text) {
        const char *id = take_item(&text, "=");
        cJSON_DeleteItemFromObjectCaseSensitive(object, id);
        json_add_text(object, id, take_item(&text, ","));
    }
    return object;
}

cJSON *lines_to_json(char *text)
{
    cJSON *array = cJSON_CreateArray();
    while (*text)
        cJSON_AddItemToArray(array, json_create_text(take_item(&text, "\n")));
    return array;
}
