#define _DEFAULT_SOURCE
#include "base/os/pages.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

enum {
    HUGE_PAGE = 2 << 20,
};

size_t pages_round_up(size_t size)
{
    return size < HUGE_PAGE ? size : (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* On small pages, a large job spends a third of its time on page faults and missed address translations. */
void *pages_allocate(size_t size)
{
#ifdef MADV_HUGEPAGE
    if (size % HUGE_PAGE == 0) {
        void *pages = aligned_alloc(HUGE_PAGE, size);
        if (pages)
            (void)madvise(pages, size, MADV_HUGEPAGE); /* only a hint */
        return pages;
    }
#endif
    return malloc(size);
}
