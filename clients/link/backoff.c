#include "clients/link/backoff.h"

#include <uv.h>

enum {
    FIRST_MS = 50,
    LONGEST_MS = 2000,
};

uint64_t backoff_ms(size_t failures)
{
    uint64_t ceiling = FIRST_MS;
    for (size_t i = 1; i < failures && ceiling < LONGEST_MS; i++)
        ceiling *= 2;
    if (ceiling > LONGEST_MS)
        ceiling = LONGEST_MS;
    uint32_t chance = 0;
    (void)uv_random(NULL, NULL, &chance, sizeof chance, 0, NULL);
    return ceiling - chance % (ceiling / 2);
}
