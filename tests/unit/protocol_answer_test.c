#include "protocol/answer_json.h"
#include "tests/unit/protocol_test.h"

#define RESULT(members) "{\"result\":{" members "}}"

/* Each reply, and how its answer is printed again. */
static const char *const replies[][2] = {
    {RESULT("\"module\":\"Zm9v\",\"later\":{\"a\":\n[1]},\"cached\":true,\"codeHash\":\"ab\""),
     "{\"codeHash\":\"ab\",\"diagnostics\":[],\"cached\":true,\"later\":{\"a\": [1]},\"module\":\"Zm9v\"}"},
    {RESULT("\"valid\":false,\"diagnostics\":[7,{\"severity\":\"hint\",\"code\":1,\"line\":-1,\"wordOffset\":0,"
            "\"message\":\"a\\n\\u00e9\",\"file\":\"\\ud800\",\"notes\":[{}],\"inlinedAt\":[{\"line\":2.0}]}]"),
     "{\"valid\":false,\"diagnostics\":[{\"severity\":\"error\",\"code\":\"unknown\",\"message\":\"\"},"
     "{\"severity\":\"remark\",\"code\":\"unknown\",\"message\":\"a\\né\",\"wordOffset\":0,"
     "\"inlinedAt\":[{\"line\":2}],\"notes\":[{\"message\":\"\"}]}]}"},
    {RESULT("\"buildId\":\"b\",\r\n\"protocol\":1"), "{\"buildId\":\"b\",  \"protocol\":1}"},
    {"{\"error\":{\"code\":-32011,\"message\":\"m\",\"data\":{\"later\":1,\"value\":5000000,\"limit\":\"maxJobMs\"}}}",
     "{\"code\":-32011,\"message\":\"m\",\"data\":{\"limit\":\"maxJobMs\",\"value\":5000000,\"later\":1}}"},
    {"{\"error\":{\"code\":-1,\"message\":\"m\",\"data\":[1,2]}}", "{\"code\":-1,\"message\":\"m\"}"},
};

START_TEST(a_reply_of_any_version_is_read)
{
    Answer answer;
    Problem problem;
    Buffer printed = {0};
    ck_assert(answer_read(span_of(replies[_i][0]), &answer, &problem));
    json_write_answer(&printed, NULL, &answer);
    assert_span(buffer_span(&printed), replies[_i][1]);
    answer_free(&answer);
    buffer_free(&printed);
}
END_TEST

static const struct {
    const char *json;
    bool is_lone;
} surrogates[] = {
    {"\"\\ud83d\\ude00\\u0041\"", false}, {"\"\\\\ud83d\"", false},     {"\"\\ud83d\"", true},
    {"\"\\ude00\\ud83d\"", true},         {"\"\\ud83d\\u0041\"", true}, {"[\"\\ud83d\",\"\\ude00\"]", true},
};

START_TEST(a_lone_surrogate_is_not_taken_for_a_lack_of_memory)
{
    MemoryRegion memory = {0};
    Span value = span_of(surrogates[_i].json);
    ck_assert(json_has_lone_surrogate(value) == surrogates[_i].is_lone);
    ck_assert((json_text(value, &memory) == NULL) == surrogates[_i].is_lone && !memory.failed);
    region_free(&memory);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("answer");
    add_table_test(tests, a_reply_of_any_version_is_read, replies);
    add_table_test(tests, a_lone_surrogate_is_not_taken_for_a_lack_of_memory, surrogates);
    return run_tests("answer", tests);
}
