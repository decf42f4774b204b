#include "base/os/crypto.h"

#include "base/sha256.h"

/* OpenSSL 3 deprecates these calls in favour of its provider framework, which takes longer to start than a small shader
 * takes to optimize. */
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/crypto.h>
#include <openssl/sha.h>

void sha256(Span bytes, uint8_t digest[SHA256_BYTES])
{
    SHA256_CTX context;
    SHA256_Init(&context);
    SHA256_Update(&context, bytes.data, bytes.size);
    SHA256_Final(digest, &context);
}

bool os_secrets_equal(const void *a, const void *b, size_t size)
{
    return CRYPTO_memcmp(a, b, size) == 0;
}

void os_wipe(void *memory, size_t size)
{
    OPENSSL_cleanse(memory, size);
}
