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
    return copy_span(span_of(text));
}

char *copy_span(Span span)
{
    char *text = allocate(span.size + 1);
    if (span.size > 0)
        memcpy(text, span.data, span.size);
    return text;
}

char *try_format_string(const char *format, ...)
{
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (text.failed)
        buffer_free(&text);
    return text.data;
}
