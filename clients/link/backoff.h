#ifndef CLIENTS_LINK_BACKOFF_H
#define CLIENTS_LINK_BACKOFF_H

#include <stddef.h>
#include <stdint.h>

/* How long to wait after so many failures in a row. It doubles up to two seconds, and half of it is left to chance, so
 * that clients that failed together do not come back together. */
uint64_t backoff_ms(size_t failures);

#endif
