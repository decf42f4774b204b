#include "protocol/optimize_params.h"
#include "tests/unit/protocol_test.h"

static const char *const valid[] = {
    "0",
    " -0.5e+10 ",
    "1E5",
    "null",
    "[]",
    "{ }",
    "[[],{},[{}]]",
    "\"\\\"\\\\\\/\\b\\u00e9 é\"",
    "{\"a\" : [1, true, {\"b\":false}], \"\":\"\"}",
};

START_TEST(json_is_accepted)
{
    JsonFault fault;
    ck_assert_msg(json_check(span_of(valid[_i]), &fault), "%s", valid[_i]);
}
END_TEST

static const struct {
    const char *text;
    size_t offset;
} invalid[] = {
    {"", 0},
    {"01", 1},
    {"1.", 2},
    {"-.5", 1},
    {"1e", 2},
    {"+1", 0},
    {"nullx", 4},
    {"tru", 0},
    {"{} {}", 3},
    {"[1,]", 3},
    {"[1 2]", 3},
    {"[}", 1},
    {"[1}", 2},
    {"[", 1},
    {"{\"a\"}", 4},
    {"{\"a\":}", 5},
    {"{\"a\":1,}", 7},
    {"{a:1}", 1},
    {"\"a", 2},
    {"\"\\", 2},
    {"\"\\x\"", 2},
    {"\"\\u12\"", 5},
    {"\xEF\xBB\xBF{}", 0},
};

START_TEST(what_is_not_json_is_located)
{
    JsonFault fault;
    ck_assert_msg(!json_check(span_of(invalid[_i].text), &fault), "%s", invalid[_i].text);
    ck_assert_uint_eq(fault.offset, invalid[_i].offset);
}
END_TEST

/* Strings are checked a word at a time, so the position of a byte in its word could matter. */
START_TEST(every_byte_is_judged_in_every_position)
{
    for (int byte = 0; byte < 256; byte++) {
        for (size_t position = 1; position <= 17; position++) {
            char text[] = "\"AAAAAAAAAAAAAAAAAAAAAAAA\"";
            text[position] = (char)byte;
            bool is_plain = byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
            JsonFault fault;
            ck_assert_int_eq(json_check((Span){text, sizeof text - 1}, &fault), is_plain);
        }
    }
}
END_TEST

START_TEST(members_are_found_as_written)
{
    Span object = span_of("{ \"a\":{\"id\":[\"}\\\"\"]} ,\"b\":\"\\\\\",\"ID\":1,\"\\u0069d\" : 1e999,\"c\":[ ]}");
    assert_span(json_member(object, "a"), "{\"id\":[\"}\\\"\"]}");
    assert_span(json_member(object, "b"), "\"\\\\\"");
    assert_span(json_member(object, "id"), "1e999");
    assert_span(json_member(object, "c"), "[ ]");
    ck_assert_int_eq(json_type(json_member(object, "d")), JSON_ABSENT);
    ck_assert_int_eq(json_type(json_member(span_of("[\"a\",1]"), "a")), JSON_ABSENT);
}
END_TEST

START_TEST(a_nul_does_not_end_a_string)
{
    ck_assert(!json_string_equals(span_of("\"status\\u0000x\""), "status"));
    ck_assert(json_string_equals(span_of("\"\\\\u0000\""), "\\u0000"));
}
END_TEST

static void assert_same_option(const Options *left, const Options *right, const OptionInfo *option)
{
    if (option->kind == OPTION_BOOLEAN) {
        ck_assert_int_eq(option_get_boolean(left, option), option_get_boolean(right, option));
        return;
    }
    if (option->kind == OPTION_LIMIT) {
        ck_assert_int_eq(option_get_limit(left, option).is_set, option_get_limit(right, option).is_set);
        ck_assert_uint_eq(option_get_limit(left, option).value, option_get_limit(right, option).value);
        return;
    }
    ck_assert(spans_equal(option_get_text(left, option), option_get_text(right, option)));
}

static const char *sample_text(const OptionInfo *option)
{
    if (option->kind == OPTION_CHOICE)
        return strrchr(option->value, '|') + 1;
    return option->kind == OPTION_VALUES ? "1=a\"é,2=b" : "a\"é";
}

START_TEST(each_option_crosses_a_request_alone)
{
    for (size_t changed = 0; option_at(changed); changed++) {
        const OptionInfo *option = option_at(changed);
        Options sent = {0};
        if (option->kind == OPTION_BOOLEAN)
            option_set_boolean(&sent, option, true);
        else if (option->kind == OPTION_LIMIT)
            option_set_limit(&sent, option, LARGEST_OPTION_NUMBER);
        else
            ck_assert(option_set_text(&sent, option, sample_text(option)));

        Buffer text = {0};
        OptimizeParams received;
        Problem problem;
        optimize_params_print(&text, OPERATION_OPTIMIZE, span_of("foo"), &sent, &(RequestTerms){0});
        ck_assert(optimize_params_read(buffer_span(&text), OPERATION_OPTIMIZE, &received, &problem));
        assert_span(received.module, "\"Zm9v\"");
        for (size_t i = 0; option_at(i); i++)
            assert_same_option(&sent, &received.options, option_at(i));
        optimize_params_free(&received);
        buffer_free(&text);
    }
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("json");
    add_table_test(tests, json_is_accepted, valid);
    add_table_test(tests, what_is_not_json_is_located, invalid);
    tcase_add_test(tests, every_byte_is_judged_in_every_position);
    tcase_add_test(tests, members_are_found_as_written);
    tcase_add_test(tests, a_nul_does_not_end_a_string);
    tcase_add_test(tests, each_option_crosses_a_request_alone);
    return run_tests("json", tests);
}
