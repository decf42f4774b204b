/* Runs of bytes: borrowed (Span) and owned (Buffer). */
#ifndef PROTOCOL_BUFFER_H
#define PROTOCOL_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* A null `data` means that there is no such thing, which is not the same as an empty one. */
typedef struct Span {
    const char *data;
    size_t size;
} Span;

Span span_of(const char *text);
Span span_after(Span span, size_t count);
bool spans_equal(Span a, Span b);
bool span_equals(Span span, const char *text);
bool span_equals_in_any_case(Span span, const char *lower_case);
bool span_starts_with(Span span, const char *prefix);

/* These remove spaces, tabs and line ends. */
Span span_trim_start(Span span);
Span span_trim(Span span);

/* Accepts decimal digits only. A number that does not fit becomes SIZE_MAX. */
bool span_to_size(Span span, size_t *value);

/* All zeroes is empty. Once memory has been refused, `failed` stays set and appending does nothing, so a message can
 * be built in many steps and checked once. */
typedef struct Buffer {
    char *data;
    size_t size;
    size_t capacity;
    bool failed;
} Buffer;

/* Makes room for `count` more bytes and returns it, or NULL. The caller adds what it used to `size`. */
char *buffer_reserve(Buffer *buffer, size_t count);
void buffer_append(Buffer *buffer, Span span);
void buffer_append_text(Buffer *buffer, const char *text);

/* Both leave a NUL after the text, which `size` does not count. */
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

Span buffer_span(const Buffer *buffer);

/* Moves the contents out, and leaves `buffer` empty. */
Buffer buffer_take(Buffer *buffer);

/* Empties the buffer for another use. It keeps a modest allocation, and gives a large one back. */
void buffer_clear(Buffer *buffer);
void buffer_free(Buffer *buffer);

#endif
