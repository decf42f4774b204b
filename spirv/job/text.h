/* Text that grows in an arena. */
#ifndef SPIRV_JOB_TEXT_H
#define SPIRV_JOB_TEXT_H

#include "spirv/job/arena.h"

#include <assert.h>
#include <string.h>

/* All zeroes is empty. `count` leaves out the NUL that follows whatever was appended. */
typedef VEC(char) Text;

static inline void text_append(Arena *arena, Text *text, const char *more, size_t length)
{
    vec_reserve(arena, *text, length + 1);
    assert(text->items);
    memcpy(text->items + text->count, more, length);
    text->count += (uint32_t)length;
    text->items[text->count] = '\0';
}

static inline const char *text_string(Text text)
{
    return text.items ? text.items : "";
}

#endif
