#include "base/os/file_lock.h"

#include "base/os/windows/win32.h"

/* A lock here keeps others from the bytes that it covers, so it covers one far past the end of any file. */
int os_lock_file(uv_file file, bool waits)
{
    OVERLAPPED place = {.OffsetHigh = MAXLONG};
    if (LockFileEx(uv_get_osfhandle(file), LOCKFILE_EXCLUSIVE_LOCK | (waits ? 0 : LOCKFILE_FAIL_IMMEDIATELY), 0, 1, 0,
                   &place))
        return 0;
    return GetLastError() == ERROR_LOCK_VIOLATION ? UV_EAGAIN : last_status();
}
