#include "base/os/sandbox.h"

#ifdef __linux__
#include "base/os/sandbox_linux.h"
#endif

#include <sys/resource.h>

bool sandbox_enter(size_t heap_bytes, Problem *problem)
{
    (void)heap_bytes;
    (void)problem;
#ifndef __SANITIZE_ADDRESS__
    struct rlimit heap;
    if (getrlimit(RLIMIT_DATA, &heap) == 0 && heap_bytes < heap.rlim_cur)
        (void)setrlimit(RLIMIT_DATA, &(struct rlimit){heap_bytes, heap_bytes});
#ifdef __linux__
    return sandbox_confine(problem);
#endif
#endif
    return true;
}
