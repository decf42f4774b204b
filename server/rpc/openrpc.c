#include "server/rpc/openrpc.h"

#include "opt/optimize.h"
#include "protocol/json.h"
#include "protocol/json_writer.h"

#include <string.h>

static const unsigned char document_text[] = {
#include "openrpc.inc"
};

/* The members of each kind's schema. */
static const char *const schemas[] = {
    [OPTION_BOOLEAN] = "\"type\":\"boolean\"",
    [OPTION_CHOICE] = "\"type\":\"string\"",
    [OPTION_TEXT] = "\"type\":\"string\"",
    [OPTION_STEPS] = "\"type\":\"string\",\"default\":\"O\"",
    [OPTION_VALUES] = "\"type\":\"object\",\"additionalProperties\":{\"type\":[\"boolean\",\"number\",\"string\"]}",
    [OPTION_LINES] = "\"type\":\"array\",\"items\":{\"type\":\"string\"}",
    [OPTION_LIMIT] = "\"type\":\"integer\",\"minimum\":0",
};

static void write_choices(Buffer *out, const char *names)
{
    json_open_array(out, "enum");
    while (*names) {
        size_t length = strcspn(names, "|");
        json_write_span(out, NULL, (Span){names, length});
        names += length + (names[length] == '|');
    }
    json_close_array(out);
}

static void write_option(Buffer *out, const OptionInfo *option)
{
    json_open_object(out, NULL);
    json_write_text(out, "name", option->parameter);
    json_write_text(out, "summary", option->help);
    json_write_text(out, "x-flag", option->flag);
    json_open_object(out, "schema");
    buffer_append_text(out, schemas[option->kind]);
    if (option->kind == OPTION_CHOICE)
        write_choices(out, option->value);
    else if (option->kind == OPTION_LIMIT)
        json_write_count(out, "maximum", LARGEST_OPTION_NUMBER);
    json_close_object(out);
    json_close_object(out);
}

static Span document(void)
{
    return span_trim((Span){(const char *)document_text, sizeof document_text});
}

static Span find_method(const char *name)
{
    Span method;
    for (JsonCursor cursor = json_enter(json_member(document(), "methods")); json_next_element(&cursor, &method);) {
        if (json_string_equals(json_member(method, "name"), name))
            return method;
    }
    return (Span){0};
}

bool openrpc_has_method(const char *name)
{
    return find_method(name).data != NULL;
}

/* The values of the document that are added to. */
typedef struct Blanks {
    Span info;
    Span params[OPERATION_OPTIMIZE + 1];
} Blanks;

/* Leaves out the line ends, which would split a message. */
static void copy_value(Buffer *out, Span value, const Blanks *blanks)
{
    Span key, item;
    if (json_type(value) == JSON_OBJECT) {
        json_open_object(out, NULL);
        for (JsonCursor cursor = json_enter(value); json_next_member(&cursor, &key, &item);) {
            json_write_raw(out, NULL, key);
            buffer_append_text(out, ":");
            copy_value(out, item, blanks);
        }
        if (value.data == blanks->info.data)
            json_write_text(out, "version", optimizer_version());
        json_close_object(out);
    } else if (json_type(value) == JSON_ARRAY) {
        json_open_array(out, NULL);
        for (JsonCursor cursor = json_enter(value); json_next_element(&cursor, &item);)
            copy_value(out, item, blanks);
        for (Operation operation = OPERATION_VALIDATE; operation <= OPERATION_OPTIMIZE; operation++) {
            for (size_t i = 0; value.data == blanks->params[operation].data && option_at(i); i++) {
                if (option_applies(option_at(i), operation))
                    write_option(out, option_at(i));
            }
        }
        json_close_array(out);
    } else {
        json_write_raw(out, NULL, value);
    }
}

Answer openrpc_answer(void)
{
    Blanks blanks = {.info = json_member(document(), "info")};
    for (Operation operation = OPERATION_VALIDATE; operation <= OPERATION_OPTIMIZE; operation++)
        blanks.params[operation] = json_member(find_method(operation_name(operation)), "params");
    Buffer out = {0};
    copy_value(&out, document(), &blanks);
    return answer_of_json(&out);
}
