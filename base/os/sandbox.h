/* What the operating system holds a worker to, should a module ever take it over. */
#ifndef BASE_OS_SANDBOX_H
#define BASE_OS_SANDBOX_H

#include "base/problem.h"

#include <stddef.h>

/* Caps the process's heap, and on Linux leaves it nothing but memory, clocks, reading stdin and writing stdout and
 * stderr. Any other system call fails with EPERM. Returns false if the system would not do its part.
 *
 * It does nothing under AddressSanitizer, which reserves terabytes and opens files for its reports. */
bool sandbox_enter(size_t heap_bytes, Problem *problem);

/* NULL where a worker is confined. Elsewhere it says what a worker can still do, for the log. */
const char *sandbox_shortfall(void);

#endif
