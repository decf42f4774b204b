#include "base/buffer.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_TEXT_BYTES = 256, /* such a text is formatted only once */
    SMALLEST_CAPACITY = 64,
    LARGEST_KEPT_CAPACITY = 1 << 20,
};

char *buffer_reserve(Buffer *buffer, size_t count)
{
    if (buffer->failed || count > SIZE_MAX / 2 - buffer->size) {
        buffer->failed = true;
        return NULL;
    }
    size_t needed = buffer->size + count;
    if (!buffer->data || needed > buffer->capacity) {
        size_t capacity = buffer->capacity + buffer->capacity / 2 + SMALLEST_CAPACITY;
        if (capacity < needed)
            capacity = needed;
        char *data = realloc(buffer->data, capacity);
        if (!data) {
            buffer->failed = true;
            return NULL;
        }
        buffer->data = data;
        buffer->capacity = capacity;
    }
    return buffer->data + buffer->size;
}

void buffer_append(Buffer *buffer, Span span)
{
    char *room = span.size > 0 ? buffer_reserve(buffer, span.size) : NULL;
    if (room) {
        memcpy(room, span.data, span.size);
        buffer->size += span.size;
    }
}

void buffer_append_text(Buffer *buffer, const char *text)
{
    buffer_append(buffer, span_of(text));
}

void buffer_printf(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
{
    char start[SHORT_TEXT_BYTES];
    va_list first;
    va_copy(first, arguments);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyzer does not see the va_copy */
    size_t length = (size_t)vsnprintf(start, sizeof start, format, first);
    va_end(first);
    char *room = buffer_reserve(buffer, length == SIZE_MAX ? length : length + 1);
    if (!room)
        return;
    if (length < sizeof start)
        memcpy(room, start, length + 1);
    else
        (void)vsnprintf(room, length + 1, format, arguments);
    buffer->size += length;
}

Span buffer_span(const Buffer *buffer)
{
    return (Span){buffer->data ? buffer->data : "", buffer->size};
}

void buffer_drop_front(Buffer *buffer, size_t count)
{
    buffer->size -= count;
    if (count > 0)
        memmove(buffer->data, buffer->data + count, buffer->size);
}

Buffer buffer_take(Buffer *buffer)
{
    Buffer taken = *buffer;
    *buffer = (Buffer){0};
    return taken;
}

void buffer_clear(Buffer *buffer)
{
    if (buffer->failed || buffer->capacity > LARGEST_KEPT_CAPACITY)
        buffer_free(buffer);
    buffer->size = 0;
}

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}
