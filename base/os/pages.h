/* Where arenas get their memory. */
#ifndef BASE_OS_PAGES_H
#define BASE_OS_PAGES_H

#include <stddef.h>

/* How much to ask for, to have at least `size` bytes and waste none. */
size_t pages_round_up(size_t size);

/* Returns NULL if the system refuses. Release it with free(). */
void *pages_allocate(size_t size);

#endif
