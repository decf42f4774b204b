/* Base64 with vector instructions, where the processor has them. Each function does as many of the first `groups` (of
 * three bytes, or four characters) as suits it, possibly none, and returns how many. It touches nothing beyond them
 * all. */
#ifndef BASE_BASE64_WIDE_H
#define BASE_BASE64_WIDE_H

#include <stddef.h>
#include <stdint.h>

size_t base64_encode_wide(char *out, const uint8_t *in, size_t groups);

/* Stops short of a character that is not a digit. */
size_t base64_decode_wide(uint8_t *out, const uint8_t *in, size_t groups);

#endif
