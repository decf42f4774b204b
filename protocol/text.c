#include "protocol/text.h"

#include <stdint.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

/* Table 3-7 of the Unicode standard. The second byte's range is what excludes overlong forms, surrogates and
 * everything past U+10FFFF. */
static const struct {
    uint8_t first_low, first_high, second_low, second_high, length;
} well_formed[] = {
    {0xC2, 0xDF, 0x80, 0xBF, 2}, {0xE0, 0xE0, 0xA0, 0xBF, 3}, {0xE1, 0xEC, 0x80, 0xBF, 3}, {0xED, 0xED, 0x80, 0x9F, 3},
    {0xEE, 0xEF, 0x80, 0xBF, 3}, {0xF0, 0xF0, 0x90, 0xBF, 4}, {0xF1, 0xF3, 0x80, 0xBF, 4}, {0xF4, 0xF4, 0x80, 0x8F, 4},
};

size_t utf8_character_length(Span text)
{
    const uint8_t *bytes = (const uint8_t *)text.data;
    if (bytes[0] < 0x80)
        return 1;
    for (size_t row = 0; row < sizeof well_formed / sizeof *well_formed; row++) {
        if (bytes[0] < well_formed[row].first_low || bytes[0] > well_formed[row].first_high)
            continue;
        size_t length = well_formed[row].length;
        if (text.size < length || bytes[1] < well_formed[row].second_low || bytes[1] > well_formed[row].second_high)
            return 0;
        for (size_t i = 2; i < length; i++) {
            if ((bytes[i] & 0xC0) != 0x80)
                return 0;
        }
        return length;
    }
    return 0;
}

void append_valid_utf8(Buffer *out, Span text)
{
    while (text.size > 0) {
        size_t length = utf8_character_length(text);
        buffer_append(out, length > 0 ? (Span){text.data, length} : span_of(REPLACEMENT_CHARACTER));
        text = span_after(text, length > 0 ? length : 1);
    }
}

/* Terminals obey the C1 controls, U+0080 to U+009F, as well as the ASCII ones. */
static bool is_control(const uint8_t *character)
{
    return character[0] < 0x20 || character[0] == 0x7F || (character[0] == 0xC2 && character[1] < 0xA0);
}

void append_printable(Buffer *out, Span text)
{
    while (text.size > 0) {
        const uint8_t *character = (const uint8_t *)text.data;
        size_t length = utf8_character_length(text);
        if (length == 0 || is_control(character)) {
            buffer_printf(out, "\\x%02x", character[0]);
            length = 1;
        } else {
            buffer_append(out, (Span){text.data, length});
        }
        text = span_after(text, length);
    }
}
