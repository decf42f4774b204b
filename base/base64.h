/* Base64 as in RFC 4648, section 4. */
#ifndef BASE_BASE64_H
#define BASE_BASE64_H

#include "base/buffer.h"

size_t base64_encoded_size(size_t byte_count);
void base64_encode(Buffer *out, Span bytes);

/* Appends the bytes that `text` stands for. Padding is optional. On failure `out` keeps its size, and either
 * `out->failed` is set or `*bad_offset` is where the text goes wrong. */
bool base64_decode(Buffer *out, Span text, size_t *bad_offset);

#endif
