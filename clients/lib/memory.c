/* Takes the place of protocol/memory.c, which ends the process when it is refused: a library has no right to. The
 * code that the client shares with the command cannot go on without these few bytes, so it waits for them. Nothing
 * here may be called with the client's lock held, or a frame would wait too. */
#include "protocol/memory.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

enum {
    RETRY_MS = 10,
};

void *reallocate(void *memory, size_t size)
{
    int earlier = errno; /* a refusal that was made good is none for json_lacked_memory() */
    void *grown;
    while (!(grown = realloc(memory, size ? size : 1)))
        uv_sleep(RETRY_MS);
    errno = earlier;
    return grown;
}

void *allocate(size_t size)
{
    return memset(reallocate(NULL, size), 0, size);
}

char *copy_string(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(reallocate(NULL, size), text, size);
}

char *format_string(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = allocate(size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
