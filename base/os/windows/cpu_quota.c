#include "base/os/cpu_quota.h"

#include <stdint.h>
#include <uv.h>

size_t cpu_quota(const char *root)
{
    (void)root; /* there are no control groups */
    return SIZE_MAX;
}

size_t default_worker_count(void)
{
    return uv_available_parallelism();
}
