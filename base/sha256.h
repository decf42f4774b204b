/* The hash that names code, twins and cache entries. */
#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include "base/span.h"

enum {
    HASH_TEXT_SIZE = 65, /* a SHA-256 in hex, and its NUL */
};

/* In hex. */
void sha256_hex(Span bytes, char text[HASH_TEXT_SIZE]);

#endif
