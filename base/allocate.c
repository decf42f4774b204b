#include "base/allocate.h"

#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Noreturn void out_of_memory(void)
{
    (void)fputs("out of memory\n", stderr);
    abort();
}

void *require_memory(void *memory)
{
    if (!memory)
        out_of_memory();
    return memory;
}

void *allocate(size_t size)
{
    return require_memory(calloc(1, size ? size : 1));
}

void *reallocate(void *memory, size_t size)
{
    return require_memory(realloc(memory, size ? size : 1));
}

char *copy_string(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(allocate(size), text, size);
}

char *copy_span(Span span)
{
    char *text = allocate(span.size + 1);
    if (span.size > 0)
        memcpy(text, span.data, span.size);
    return text;
}

VPRINTF_LIKE(1) static char *try_vformat(const char *format, va_list arguments)
{
    Buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    if (text.failed)
        buffer_free(&text);
    return text.data;
}

char *format_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = try_vformat(format, arguments);
    va_end(arguments);
    return require_memory(text);
}

char *try_format_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = try_vformat(format, arguments);
    va_end(arguments);
    return text;
}
