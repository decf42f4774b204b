#include "base/name_pattern.h"

#include "base/allocate.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

enum {
    WORD_BITS = 64,
    MOST_WORDS = MAX_NAME_BYTES / WORD_BITS + 1,
};

/* State i means that the pattern's first i plain bytes have matched. Each row is a set of states. */
enum {
    ROW_NONE,
    ROW_STAYS,          /* those followed by any wildcard */
    ROW_STAYS_ON_SLASH, /* those followed by `**` */
    FIRST_BYTE_ROW,     /* one for each byte that occurs: the states that it leads to */
};

struct NamePattern {
    size_t words; /* in a row */
    size_t final_state;
    uint16_t row_of_byte[UINT8_MAX + 1];
    uint64_t rows[];
};

static void add_state(NamePattern *pattern, size_t row, size_t state)
{
    pattern->rows[row * pattern->words + state / WORD_BITS] |= (uint64_t)1 << state % WORD_BITS;
}

NamePattern *name_pattern_compile(const char *text)
{
    assert(strlen(text) <= MAX_NAME_BYTES);
    NamePattern shape = {.words = strlen(text) / WORD_BITS + 1};
    uint16_t row_count = FIRST_BYTE_ROW;
    for (const char *c = text; *c; c++) {
        if (*c != '*' && shape.row_of_byte[(uint8_t)*c] == ROW_NONE)
            shape.row_of_byte[(uint8_t)*c] = row_count++;
    }

    NamePattern *pattern = allocate(sizeof shape + row_count * shape.words * sizeof(uint64_t));
    *pattern = shape;
    for (const char *c = text; *c; c++) {
        if (*c != '*')
            add_state(pattern, pattern->row_of_byte[(uint8_t)*c], ++pattern->final_state);
        else
            add_state(pattern, c > text && c[-1] == '*' ? ROW_STAYS_ON_SLASH : ROW_STAYS, pattern->final_state);
    }
    return pattern;
}

bool name_pattern_matches(const NamePattern *pattern, const char *name)
{
    uint64_t states[MOST_WORDS] = {1};
    for (; *name; name++) {
        const uint64_t *advances = &pattern->rows[pattern->row_of_byte[(uint8_t)*name] * pattern->words];
        const uint64_t *stays = &pattern->rows[(*name == '/' ? ROW_STAYS_ON_SLASH : ROW_STAYS) * pattern->words];
        uint64_t carry = 0;
        uint64_t alive = 0;
        for (size_t i = 0; i < pattern->words; i++) {
            uint64_t before = states[i];
            states[i] = ((before << 1 | carry) & advances[i]) | (before & stays[i]);
            carry = before >> (WORD_BITS - 1);
            alive |= states[i];
        }
        if (!alive)
            return false;
    }
    return states[pattern->final_state / WORD_BITS] >> pattern->final_state % WORD_BITS & 1;
}
