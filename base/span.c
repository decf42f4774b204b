#include "base/span.h"

#include <stdint.h>
#include <string.h>

Span span_of(const char *text)
{
    return (Span){text, strlen(text)};
}

Span span_after(Span span, size_t count)
{
    return (Span){span.data + count, span.size - count};
}

Span span_take_until(Span *text, char separator)
{
    const char *end = memchr(text->data, separator, text->size);
    Span item = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = span_after(*text, item.size + (end != NULL));
    return item;
}

bool spans_equal(Span a, Span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

bool span_equals(Span span, const char *text)
{
    return span.size == strlen(text) && span_starts_with(span, text);
}

/* tolower() would follow the locale of a program that uses the library. */
static int to_lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool spans_equal_in_any_case(Span a, Span b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++) {
        if (to_lower_case(a.data[i]) != to_lower_case(b.data[i]))
            return false;
    }
    return true;
}

bool span_equals_in_any_case(Span span, const char *text)
{
    return spans_equal_in_any_case(span, span_of(text));
}

bool span_starts_with(Span span, const char *prefix)
{
    size_t length = strlen(prefix);
    return span.data && span.size >= length && memcmp(span.data, prefix, length) == 0;
}

bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

Span span_trim_start(Span span)
{
    while (span.size > 0 && is_blank(span.data[0]))
        span = span_after(span, 1);
    return span;
}

Span span_trim(Span span)
{
    span = span_trim_start(span);
    while (span.size > 0 && is_blank(span.data[span.size - 1]))
        span.size--;
    return span;
}

bool span_to_size(Span span, size_t *value)
{
    *value = 0;
    for (size_t i = 0; i < span.size; i++) {
        if (span.data[i] < '0' || span.data[i] > '9')
            return false;
        size_t digit = (size_t)(span.data[i] - '0');
        *value = *value > (SIZE_MAX - digit) / 10 ? SIZE_MAX : *value * 10 + digit;
    }
    return span.size > 0;
}

bool span_is_ascii(Span text)
{
    for (size_t i = 0; i < text.size; i++) {
        if ((unsigned char)text.data[i] >= 0x80)
            return false;
    }
    return true;
}
