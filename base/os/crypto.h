/* What the system's cryptography library does for secrets. Its source also defines sha256(). */
#ifndef BASE_OS_CRYPTO_H
#define BASE_OS_CRYPTO_H

#include <stdbool.h>
#include <stddef.h>

/* Takes as long wherever they differ. */
bool os_secrets_equal(const void *a, const void *b, size_t size);

/* Clears memory in a way that no compiler leaves out. */
void os_wipe(void *memory, size_t size);

#endif
