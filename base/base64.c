#include "base/base64.h"

#include "base/base64_wide.h"

#include <stdint.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum {
    NOT_A_DIGIT = 0x80,
};

#define DIGIT(c)                                                                                                       \
    ((c) >= 'A' && (c) <= 'Z'   ? (c) - 'A'                                                                            \
     : (c) >= 'a' && (c) <= 'z' ? (c) - 'a' + 26                                                                       \
     : (c) >= '0' && (c) <= '9' ? (c) - '0' + 52                                                                       \
     : (c) == '+'               ? 62                                                                                   \
     : (c) == '/'               ? 63                                                                                   \
                                : NOT_A_DIGIT)
#define DIGITS_4(c) (uint8_t) DIGIT(c), (uint8_t)DIGIT((c) + 1), (uint8_t)DIGIT((c) + 2), (uint8_t)DIGIT((c) + 3)
#define DIGITS_16(c) DIGITS_4(c), DIGITS_4((c) + 4), DIGITS_4((c) + 8), DIGITS_4((c) + 12)
#define DIGITS_64(c) DIGITS_16(c), DIGITS_16((c) + 16), DIGITS_16((c) + 32), DIGITS_16((c) + 48)

static const uint8_t digit_values[256] = {DIGITS_64(0), DIGITS_64(64), DIGITS_64(128), DIGITS_64(192)};

size_t base64_encoded_size(size_t byte_count)
{
    return (byte_count + 2) / 3 * 4;
}

static inline void encode_group(char *out, uint32_t first, uint32_t second, uint32_t third)
{
    uint32_t group = first << 16 | second << 8 | third;
    out[0] = alphabet[group >> 18];
    out[1] = alphabet[group >> 12 & 63];
    out[2] = alphabet[group >> 6 & 63];
    out[3] = alphabet[group & 63];
}

void base64_encode(Buffer *out, Span bytes)
{
    char *cursor = buffer_reserve(out, base64_encoded_size(bytes.size));
    if (!cursor)
        return;
    out->size += base64_encoded_size(bytes.size);

    const uint8_t *in = (const uint8_t *)bytes.data;
    size_t done = base64_encode_wide(cursor, in, bytes.size / 3);
    size_t left = bytes.size - 3 * done;
    in += 3 * done;
    cursor += 4 * done;
    for (; left >= 3; left -= 3, in += 3, cursor += 4)
        encode_group(cursor, in[0], in[1], in[2]);
    if (left > 0) {
        encode_group(cursor, in[0], left == 2 ? in[1] : 0, 0);
        cursor[3] = '=';
        if (left == 1)
            cursor[2] = '=';
    }
}

/* Returns the digits' values ORed together, so that the caller can test for a bad one once, at the end. */
static inline uint32_t decode_group(uint8_t *out, const uint8_t *in)
{
    uint32_t a = digit_values[in[0]];
    uint32_t b = digit_values[in[1]];
    uint32_t c = digit_values[in[2]];
    uint32_t d = digit_values[in[3]];
    uint32_t group = a << 18 | b << 12 | c << 6 | d;
    out[0] = (uint8_t)(group >> 16);
    out[1] = (uint8_t)(group >> 8);
    out[2] = (uint8_t)group;
    return a | b | c | d;
}

static size_t without_padding(Span text)
{
    if (text.size < 4 || text.size % 4 != 0 || text.data[text.size - 1] != '=')
        return text.size;
    return text.size - (text.data[text.size - 2] == '=' ? 2 : 1);
}

bool base64_decode(Buffer *out, Span text, size_t *bad_offset)
{
    const uint8_t *in = (const uint8_t *)text.data;
    size_t groups = without_padding(text) / 4;
    size_t left = without_padding(text) % 4;
    *bad_offset = 0;
    uint8_t *room = (uint8_t *)buffer_reserve(out, (groups + 1) * 3);
    if (!room)
        return false;

    uint32_t seen = 0;
    for (size_t i = base64_decode_wide(room, in, groups); i < groups; i++)
        seen |= decode_group(room + i * 3, in + i * 4);
    uint8_t last[4] = {'A', 'A', 'A', 'A'};
    for (size_t i = 0; i < left; i++)
        last[i] = in[groups * 4 + i];
    seen |= decode_group(room + groups * 3, last);

    if (seen & NOT_A_DIGIT || left == 1) {
        while (*bad_offset < text.size && digit_values[in[*bad_offset]] != NOT_A_DIGIT)
            ++*bad_offset;
        return false;
    }
    out->size += groups * 3 + (left > 0 ? left - 1 : 0);
    return true;
}
