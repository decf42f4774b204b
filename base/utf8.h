/* Modules and file names can hold any bytes. These make them fit for JSON and for a terminal. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

#include <stdint.h>

#define UTF8_REPLACEMENT_CHARACTER "\xEF\xBF\xBD"
#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* The length of the character that a non-empty `text` starts with, or 0 if that is not well-formed UTF-8. */
size_t utf8_character_length(Span text);

/* `character` is exactly one well-formed character. */
uint32_t utf8_code_point(Span character);

/* Appends `text`, with U+FFFD for each byte that is not part of a well-formed character. */
void append_valid_utf8(Buffer *out, Span text);

/* Appends `text`, with \xNN for each such byte and for each byte of a control character, line ends included. */
void append_printable(Buffer *out, Span text);

/* Appends JSON that has no line breaks, with \uNNNN for the control characters that JSON lets stand in a string. */
void append_printable_json(Buffer *out, Span json);

#endif
