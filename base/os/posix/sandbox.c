#include "base/os/sandbox.h"

#include <sys/resource.h>

bool sandbox_enter(size_t heap_bytes, Problem *problem)
{
    (void)problem;
    struct rlimit heap;
    if (getrlimit(RLIMIT_DATA, &heap) == 0 && heap_bytes < heap.rlim_cur)
        (void)setrlimit(RLIMIT_DATA, &(struct rlimit){heap_bytes, heap_bytes});
    return true;
}

const char *sandbox_shortfall(void)
{
    return "on this system they can reach all that the daemon's user can";
}
