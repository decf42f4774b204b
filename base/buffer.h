/* An owned run of bytes that grows. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/macros.h"
#include "base/span.h"

#include <stdarg.h>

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
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) VPRINTF_LIKE(2);

Span buffer_span(const Buffer *buffer);

void buffer_drop_front(Buffer *buffer, size_t count);

/* Moves the contents out, and leaves `buffer` empty. */
Buffer buffer_take(Buffer *buffer);

/* Empties the buffer for another use. It keeps a modest allocation, and gives a large one back. */
void buffer_clear(Buffer *buffer);
void buffer_free(Buffer *buffer);

#endif
