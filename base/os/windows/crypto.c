#include "base/os/crypto.h"

#include "base/sha256.h"

#include <assert.h>
#include <windows.h>

#include <bcrypt.h>

#ifndef BCRYPT_SHA256_ALG_HANDLE /* of Windows 10, and missing from MinGW's headers */
#define BCRYPT_SHA256_ALG_HANDLE ((BCRYPT_ALG_HANDLE)0x41)
#endif

enum {
    LARGEST_PIECE = 1 << 30,
    STATE_BYTES = 1024, /* several times what it needs. With room of ours, it has nothing to fail at */
};

void sha256(Span bytes, uint8_t digest[SHA256_BYTES])
{
    _Alignas(16) UCHAR state[STATE_BYTES];
    BCRYPT_HASH_HANDLE hash = NULL;
    NTSTATUS status = BCryptCreateHash(BCRYPT_SHA256_ALG_HANDLE, &hash, state, sizeof state, NULL, 0, 0);
    while (status == 0 && bytes.size > 0) {
        ULONG size = bytes.size < LARGEST_PIECE ? (ULONG)bytes.size : LARGEST_PIECE;
        status = BCryptHashData(hash, (UCHAR *)bytes.data, size, 0);
        bytes = span_after(bytes, size);
    }
    status = status == 0 ? BCryptFinishHash(hash, digest, SHA256_BYTES, 0) : status;
    assert(status == 0);
    BCryptDestroyHash(hash);
}

bool os_secrets_equal(const void *a, const void *b, size_t size)
{
    const volatile uint8_t *left = a;
    const volatile uint8_t *right = b;
    uint8_t difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= left[i] ^ right[i];
    return difference == 0;
}

void os_wipe(void *memory, size_t size)
{
    SecureZeroMemory(memory, size);
}
