#define _DEFAULT_SOURCE /* for flock */

#include "base/os/file_lock.h"

#include <errno.h>
#include <sys/file.h>

int os_lock_file(uv_file file, bool waits)
{
    while (flock(file, waits ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
        if (errno != EINTR)
            return uv_translate_sys_error(errno);
    }
    return 0;
}
