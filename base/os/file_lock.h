/* Keeps other processes, and other descriptors of this one, from a piece of work. */
#ifndef BASE_OS_FILE_LOCK_H
#define BASE_OS_FILE_LOCK_H

#include <stdbool.h>
#include <uv.h>

/* Returns a libuv status, which is UV_EAGAIN if another has the lock and this does not wait. The lock hinders no read
 * or write, and ends when the file is closed, however the process ends. */
int os_lock_file(uv_file file, bool waits);

#endif
