/* A borrowed run of bytes. */
#ifndef BASE_SPAN_H
#define BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>

/* A null `data` means that there is no such thing, which is not the same as an empty one. */
typedef struct Span {
    const char *data;
    size_t size;
} Span;

Span span_of(const char *text);
Span span_after(Span span, size_t count);
/* Takes the text up to the next separator, and moves past that. */
Span span_take_until(Span *text, char separator);

bool spans_equal(Span a, Span b);
bool span_equals(Span span, const char *text);
bool spans_equal_in_any_case(Span a, Span b); /* of ASCII letters */
bool span_is_ascii(Span text);
bool span_equals_in_any_case(Span span, const char *text);
bool span_starts_with(Span span, const char *prefix);
bool has_prefix(const char *text, const char *prefix);

/* These remove spaces, tabs and line ends. */
Span span_trim_start(Span span);
Span span_trim(Span span);

/* Accepts decimal digits only. A number that does not fit becomes SIZE_MAX. */
bool span_to_size(Span span, size_t *value);

#endif
