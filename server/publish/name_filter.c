#include "server/publish/name_filter.h"

#include <stddef.h>

enum {
    RUN_BYTES = 3,
    RUN_MASK = (1 << 8 * RUN_BYTES) - 1,
    WORD_BITS = 64,
};

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9E3779B97F4A7C15);
    return value ^ value >> 32;
}

static void add(NameFilter *filter, uint64_t value)
{
    uint64_t bit = (mix(mix(value)) >> 32) % ((uint64_t)NAME_FILTER_WORDS * WORD_BITS);
    filter->words[bit / WORD_BITS] |= (uint64_t)1 << bit % WORD_BITS;
}

/* A NUL before and after the text makes runs of its start and its end. A star in a name breaks runs too, which does no
 * harm: no plain part of a pattern holds one. */
NameFilter name_filter_of(const char *channel, const char *text)
{
    uint64_t seed = 1;
    for (; *channel; channel++)
        seed = mix(seed + (uint8_t)*channel);
    NameFilter filter = {0};
    add(&filter, seed);
    uint32_t run = 0;
    size_t length = 1;
    do {
        run = (run << 8 | (uint8_t)*text) & RUN_MASK;
        length = *text == '*' ? 0 : length + 1;
        if (length >= RUN_BYTES)
            add(&filter, seed + run);
    } while (*text++);
    return filter;
}
