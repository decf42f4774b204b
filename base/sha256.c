#include "base/sha256.h"

/* OpenSSL 3 deprecates these calls in favour of its provider framework, which takes longer to start than a small shader
 * takes to optimize. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

void sha256_hex(Span bytes, char text[HASH_TEXT_SIZE])
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, bytes.data, bytes.size);
    SHA256_Final(digest, &context);
    for (size_t i = 0; i < sizeof digest; i++) {
        *text++ = "0123456789abcdef"[digest[i] >> 4];
        *text++ = "0123456789abcdef"[digest[i] & 15];
    }
    *text = '\0';
}
