#include "base/sha256.h"

void sha256_hex(Span bytes, char text[HASH_TEXT_SIZE])
{
    uint8_t digest[SHA256_BYTES];
    sha256(bytes, digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        *text++ = "0123456789abcdef"[digest[i] >> 4];
        *text++ = "0123456789abcdef"[digest[i] & 15];
    }
    *text = '\0';
}
