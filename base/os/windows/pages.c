/* Large pages need a privilege that users do not have. */
#include "base/os/pages.h"

#include <stdlib.h>

size_t pages_round_up(size_t size)
{
    return size;
}

void *pages_allocate(size_t size)
{
    return malloc(size);
}
