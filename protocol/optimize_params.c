#include "protocol/optimize_params.h"

#include "base/allocate.h"
#include "protocol/json_writer.h"

#include <assert.h>
#include <stdint.h>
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

/* These read the value that was given for `name`, and append its text to `out`. An empty list appends nothing. */
static bool read_values(Span object, const char *name, Buffer *out, Problem *problem)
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

static bool read_lines(Span array, const char *name, Buffer *out, Problem *problem)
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

static bool has_value_for(Span text, Span id)
{
    while (text.size > 0) {
        if (spans_equal(span_take_until(&text, '='), id))
            return true;
        span_take_until(&text, ',');
    }
    return false;
}

/* These take text that optimizer_check_options has accepted. */
static void write_values(Buffer *out, const char *name, Span text)
{
    json_open_object(out, name);
    while (text.size > 0) {
        Span id = span_take_until(&text, '=');
        Span value = span_take_until(&text, ',');
        if (has_value_for(text, id))
            continue;
        json_write_key(out, id);
        json_write_span(out, NULL, value);
    }
    json_close_object(out);
}

static void write_lines(Buffer *out, const char *name, Span text)
{
    json_open_array(out, name);
    while (text.size > 0)
        json_write_span(out, NULL, span_take_until(&text, '\n'));
    json_close_array(out);
}

static bool read_text(Span value, const char *name, const char **text, StringList *strings, Problem *problem)
{
    char *decoded = json_read_string(value, name, problem);
    if (decoded)
        *text = string_list_add(strings, decoded);
    return decoded != NULL;
}

static bool read_list(Span value, const OptionInfo *option, Options *options, StringList *strings, Problem *problem)
{
    Buffer text = {0};
    bool valid = option->kind == OPTION_VALUES ? read_values(value, option->parameter, &text, problem)
                                               : read_lines(value, option->parameter, &text, problem);
    if (text.failed)
        valid = refuse(problem, "there is not enough memory for \"%s\"", option->parameter);
    char *list = valid && text.size > 0 ? format_string("%.*s", (int)text.size, text.data) : NULL;
    buffer_free(&text);
    return valid && option_set_text(options, option, list ? string_list_add(strings, list) : NULL);
}

static bool read_limit(Span value, const OptionInfo *option, Options *options, Problem *problem)
{
    size_t limit = 0;
    if (!span_to_size(value, &limit) || limit > LARGEST_OPTION_NUMBER)
        return refuse(problem, "\"%s\" must be a whole number below 10^15", option->parameter);
    option_set_limit(options, option, limit);
    return true;
}

static bool read_option(Span value, const OptionInfo *option, Options *options, StringList *strings, Problem *problem)
{
    if (option->kind == OPTION_BOOLEAN) {
        if (json_type(value) != JSON_BOOLEAN)
            return refuse(problem, "\"%s\" must be true or false", option->parameter);
        option_set_boolean(options, option, span_equals(value, "true"));
        return true;
    }
    if (option->kind == OPTION_VALUES || option->kind == OPTION_LINES)
        return read_list(value, option, options, strings, problem);
    if (option->kind == OPTION_LIMIT)
        return read_limit(value, option, options, problem);
    const char *text = NULL;
    if (!read_text(value, option->parameter, &text, strings, problem))
        return false;
    return option_set_text(options, option, text) ||
           refuse(problem, "\"%s\" must be one of %s, not \"%s\"", option->parameter, option->value, text);
}

static bool read_extra(Span value, const ExtraParam *extra, StringList *strings, Problem *problem)
{
    if (extra->text)
        return read_text(value, extra->name, extra->text, strings, problem);
    *extra->json = value;
    return true;
}

/* Parameters are numbered with the extras first, and then the options. */
static const char *parameter_name(size_t index, const ExtraParam *extras, size_t extra_count)
{
    if (index < extra_count)
        return extras[index].name;
    const OptionInfo *option = option_at(index - extra_count);
    return option ? option->parameter : NULL;
}

bool params_read(Span object, Operation operation, Options *options, const ExtraParam *extras, size_t extra_count,
                 StringList *strings, Problem *problem)
{
    uint64_t given = 0;
    Span key;
    Span value;
    for (JsonCursor members = json_enter(object); json_next_member(&members, &key, &value);) {
        size_t index = 0;
        const char *name = parameter_name(index, extras, extra_count);
        while (name && !json_string_equals(key, name))
            name = parameter_name(++index, extras, extra_count);
        if (!name)
            return refuse(problem, "unknown parameter %.*s", json_quoted_length(key), key.data);

        if (index >= extra_count && !option_applies(option_at(index - extra_count), operation))
            return refuse(problem, "unknown parameter \"%s\": %s does not take it", name, operation_name(operation));

        assert(index < 64);
        if (given >> index & 1)
            return refuse(problem, "\"%s\" is given twice", name);
        given |= (uint64_t)1 << index;

        if (json_type(value) == JSON_NULL)
            continue;
        bool valid = index < extra_count
                         ? read_extra(value, &extras[index], strings, problem)
                         : read_option(value, option_at(index - extra_count), options, strings, problem);
        if (!valid)
            return false;
    }
    return true;
}

static bool read_switch(Span value, const char *name, bool *on, const Handling *handling, Problem *problem)
{
    *on = span_equals(value, "true");
    if (value.data && json_type(value) != JSON_BOOLEAN)
        return refuse(problem, "\"%s\" must be true or false", name);
    return !*on || (handling->name && *handling->name) || refuse(problem, "\"%s\" needs a \"name\"", name);
}

static bool read_priority(Span value, Priority *priority, Problem *problem)
{
    *priority = json_string_equals(value, "interactive") ? PRIORITY_INTERACTIVE : PRIORITY_BATCH;
    return !value.data || *priority == PRIORITY_INTERACTIVE || json_string_equals(value, "batch") ||
           refuse(problem, "\"priority\" must be \"interactive\" or \"batch\"");
}

/* A script that converts from seconds sends a fraction, which is rounded up. */
static bool read_timeout(Span value, size_t *timeout_ms, Problem *problem)
{
    if (!value.data)
        return true;
    double number = json_number(value);
    if (!(number > 0))
        return refuse(problem, "\"timeoutMs\" must be a number above 0");
    *timeout_ms = number < UINT32_MAX ? (size_t)number + ((double)(size_t)number < number) : UINT32_MAX;
    return true;
}

bool optimize_params_read(Span object, Operation operation, OptimizeParams *params, Problem *problem)
{
    *params =
        (OptimizeParams){.options.pipeline = operation == OPERATION_OPTIMIZE ? "O" : NULL, .handling.channel = ""};
    if (json_type(object) != JSON_OBJECT)
        return refuse(problem, "%s needs an object of parameters, with a \"module\"", operation_name(operation));
    Handling *handling = &params->handling;
    Span priority = {0};
    Span timeout = {0};
    Span supersede = {0};
    Span publish = {0};
    const ExtraParam extras[] = {
        {"module", .json = &params->module},
        {"name", .text = &handling->name},
        {"buildId", .text = &params->build_id},
        {"priority", .json = &priority},
        {"timeoutMs", .json = &timeout},
        {"supersede", .json = &supersede},
        /* Only `optimize` takes the last two. */
        {"publish", .json = &publish},
        {"channel", .text = &handling->channel},
    };
    size_t extra_count = COUNT_OF(extras) - (operation == OPERATION_OPTIMIZE ? 0 : 2);
    if (!params_read(object, operation, &params->options, extras, extra_count, &params->strings, problem) ||
        !read_priority(priority, &handling->priority, problem) ||
        !read_timeout(timeout, &handling->timeout_ms, problem) ||
        !read_switch(supersede, "supersede", &handling->supersede, handling, problem) ||
        !read_switch(publish, "publish", &handling->publish, handling, problem))
        return false;
    if (!params->module.data)
        return refuse(problem, "\"module\" is missing");
    return json_type(params->module) == JSON_STRING || refuse(problem, "\"module\" must be a base64 string");
}

void optimize_params_free(OptimizeParams *params)
{
    string_list_free(&params->strings);
}

static void write_option(Buffer *out, const Options *options, const OptionInfo *option)
{
    if (option->kind == OPTION_BOOLEAN) {
        if (option_get_boolean(options, option))
            json_write_bool(out, option->parameter, true);
        return;
    }
    if (option->kind == OPTION_LIMIT) {
        Limit limit = option_get_limit(options, option);
        if (limit.is_set)
            json_write_count(out, option->parameter, limit.value);
        return;
    }
    Span text = option_get_text(options, option);
    /* A request that names no pipeline gets the preset, so "no pass" has to be said. */
    if (!text.data && option->kind != OPTION_STEPS)
        return;
    if (option->kind == OPTION_VALUES)
        write_values(out, option->parameter, text);
    else if (option->kind == OPTION_LINES)
        write_lines(out, option->parameter, text);
    else
        json_write_span(out, option->parameter, text);
}

void optimize_params_print(Buffer *out, Operation operation, Span module, const Options *options,
                           const RequestTerms *terms)
{
    json_open_object(out, NULL);
    for (size_t i = 0; option_at(i); i++) {
        if (option_applies(option_at(i), operation))
            write_option(out, options, option_at(i));
    }
    json_write_text(out, "name", terms->name);
    json_write_text(out, "buildId", terms->build_id);
    json_write_text(out, "priority", terms->priority);
    if (terms->timeout_ms > 0)
        json_write_count(out, "timeoutMs", terms->timeout_ms);
    if (terms->publish)
        json_write_bool(out, "publish", true);
    json_write_text(out, "channel", terms->channel);
    json_write_base64(out, "module", module);
    json_close_object(out);
}
