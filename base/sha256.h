/* The hash that names code, twins and cache entries. */
#ifndef BASE_SHA256_H
#define BASE_SHA256_H

#include "base/span.h"

#include <stdint.h>

enum {
    SHA256_BYTES = 32,
    HASH_TEXT_SIZE = 65, /* a SHA-256 in hex, and its NUL */
};

/* This is the system's, and so is defined in base/os/. */
void sha256(Span bytes, uint8_t digest[SHA256_BYTES]);

/* In hex. */
void sha256_hex(Span bytes, char text[HASH_TEXT_SIZE]);

#endif
