#include "base/base64.h"
#include "base/utf8.h"
#include "tests/unit/protocol_test.h"

#include <ctype.h>

/* RFC 4648, section 10. */
static const char *const vectors[][2] = {
    {"", ""},
    {"f", "Zg=="},
    {"fo", "Zm8="},
    {"foo", "Zm9v"},
    {"foob", "Zm9vYg=="},
    {"fooba", "Zm9vYmE="},
    {"foobar", "Zm9vYmFy"},
};

START_TEST(base64_matches_the_standard)
{
    Buffer text = {0};
    base64_encode(&text, span_of(vectors[_i][0]));
    assert_span(buffer_span(&text), vectors[_i][1]);

    Span padded = span_of(vectors[_i][1]);
    Span forms[] = {padded, {padded.data, strcspn(padded.data, "=")}};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        size_t offset = 0;
        buffer_clear(&text);
        ck_assert(base64_decode(&text, forms[form], &offset));
        assert_span(buffer_span(&text), vectors[_i][0]);
    }
    buffer_free(&text);
}
END_TEST

START_TEST(base64_carries_every_byte_in_every_position)
{
    char bytes[3 * 256];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(unsigned char)i;
    Buffer text = {0};
    Buffer decoded = {0};
    size_t offset = 0;
    base64_encode(&text, (Span){bytes, sizeof bytes});
    ck_assert(base64_decode(&decoded, buffer_span(&text), &offset));
    ck_assert_uint_eq(decoded.size, sizeof bytes);
    ck_assert_mem_eq(decoded.data, bytes, sizeof bytes);
    buffer_free(&text);
    buffer_free(&decoded);
}
END_TEST

static const struct {
    const char *text;
    size_t offset;
} bad_base64[] = {
    {"Zm9vY", 5}, {"Zm-v", 2}, {"Zg==Zg==", 2}, {"Z===", 1}, {"====", 0}, {"Zg=", 2}, {"Zm9v\xffg", 4},
};

START_TEST(bad_base64_is_located)
{
    Buffer bytes = {0};
    size_t offset = 0;
    ck_assert(!base64_decode(&bytes, span_of(bad_base64[_i].text), &offset));
    ck_assert_uint_eq(offset, bad_base64[_i].offset);
    ck_assert_uint_eq(bytes.size, 0);
    buffer_free(&bytes);
}
END_TEST

enum {
    LONG_RUN = 100, /* groups enough for several steps of the vector code */
};

/* A single group is too short for the vector code, so it is what that must agree with. */
START_TEST(long_base64_is_its_groups_in_a_row)
{
    char bytes[3 * LONG_RUN];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (char)(unsigned char)(i * 167 + (size_t)_i);
    Buffer whole = {0};
    Buffer in_groups = {0};
    Buffer decoded = {0};
    size_t size = sizeof bytes - (size_t)_i;
    base64_encode(&whole, (Span){bytes, size});
    for (size_t at = 0; at < size; at += 3)
        base64_encode(&in_groups, (Span){bytes + at, size - at < 3 ? size - at : 3});
    ck_assert(spans_equal(buffer_span(&whole), buffer_span(&in_groups)));
    size_t offset = 0;
    ck_assert(base64_decode(&decoded, buffer_span(&whole), &offset));
    ck_assert(spans_equal(buffer_span(&decoded), (Span){bytes, size}));
    buffer_free(&whole);
    buffer_free(&in_groups);
    buffer_free(&decoded);
}
END_TEST

START_TEST(long_base64_takes_the_alphabet_alone)
{
    char text[4 * LONG_RUN];
    Buffer bytes = {0};
    for (int byte = 0; byte < 256; byte++) {
        size_t place = (size_t)byte * 7 % (sizeof text / 2);
        size_t offset = 0;
        memset(text, 'Q', sizeof text);
        text[place] = (char)byte;
        bool is_digit = byte < 128 && (isalnum(byte) || byte == '+' || byte == '/');
        ck_assert_int_eq(base64_decode(&bytes, (Span){text, sizeof text}, &offset), is_digit);
        ck_assert_uint_eq(offset, is_digit ? 0 : place);
    }
    buffer_free(&bytes);
}
END_TEST

#define BAD "\xEF\xBF\xBD"

static const struct {
    const char *text, *for_json, *for_terminal;
} texts[] = {
    {"é€\xF4\x8F\xBF\xBF", "é€\xF4\x8F\xBF\xBF", "é€\xF4\x8F\xBF\xBF"},
    {"\n\x1b\x7f", "\n\x1b\x7f", "\\x0a\\x1b\\x7f"},
    {"\xC2\x9B", "\xC2\x9B", "\\xc2\\x9b"},                        /* a C1 control */
    {"\xC0\x80", BAD BAD, "\\xc0\\x80"},                           /* overlong */
    {"\xED\xA0\x80", BAD BAD BAD, "\\xed\\xa0\\x80"},              /* a surrogate */
    {"\xF4\x90\x80\x80", BAD BAD BAD BAD, "\\xf4\\x90\\x80\\x80"}, /* past U+10FFFF */
    {"\xE2\x82x\xE2", BAD BAD "x" BAD, "\\xe2\\x82x\\xe2"},        /* cut short */
};

START_TEST(any_bytes_are_made_safe)
{
    Buffer out = {0};
    append_valid_utf8(&out, span_of(texts[_i].text));
    assert_span(buffer_span(&out), texts[_i].for_json);
    buffer_clear(&out);
    append_printable(&out, span_of(texts[_i].text));
    assert_span(buffer_span(&out), texts[_i].for_terminal);
    buffer_free(&out);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("encoding");
    add_table_test(tests, base64_matches_the_standard, vectors);
    tcase_add_test(tests, base64_carries_every_byte_in_every_position);
    tcase_add_loop_test(tests, long_base64_is_its_groups_in_a_row, 0, 32);
    tcase_add_test(tests, long_base64_takes_the_alphabet_alone);
    add_table_test(tests, bad_base64_is_located, bad_base64);
    add_table_test(tests, any_bytes_are_made_safe, texts);
    return run_tests("encoding", tests);
}
