#include "base/utf8.h"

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
        buffer_append(out, length > 0 ? (Span){text.data, length} : span_of(UTF8_REPLACEMENT_CHARACTER));
        text = span_after(text, length > 0 ? length : 1);
    }
}

uint32_t utf8_code_point(Span character)
{
    const uint8_t *bytes = (const uint8_t *)character.data;
    uint32_t code_point = character.size == 1 ? bytes[0] : bytes[0] & 0x7FU >> character.size;
    for (size_t i = 1; i < character.size; i++)
        code_point = code_point << 6 | (bytes[i] & 0x3FU);
    return code_point;
}

/* Terminals obey the C1 controls as well as the ASCII ones. Some also break lines at U+2028 and U+2029, and let the
 * bidirectional embeddings, overrides and isolates reorder the rest of a line. */
static bool is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0) ||
           (code_point >= 0x2028 && code_point <= 0x202E) || (code_point >= 0x2066 && code_point <= 0x2069);
}

void append_printable(Buffer *out, Span text)
{
    while (text.size > 0) {
        const uint8_t *character = (const uint8_t *)text.data;
        size_t length = utf8_character_length(text);
        if (length == 0 || is_control(utf8_code_point((Span){text.data, length}))) {
            buffer_printf(out, "\\x%02x", character[0]);
            length = 1;
        } else {
            buffer_append(out, (Span){text.data, length});
        }
        text = span_after(text, length);
    }
}

void append_printable_json(Buffer *out, Span json)
{
    while (json.size > 0) {
        Span character = {json.data, utf8_character_length(json)};
        if (character.size == 0)
            buffer_append_text(out, UTF8_REPLACEMENT_CHARACTER);
        else if (is_control(utf8_code_point(character)))
            buffer_printf(out, "\\u%04x", utf8_code_point(character));
        else
            buffer_append(out, character);
        json = span_after(json, character.size > 0 ? character.size : 1);
    }
}
