#include "base/os/sandbox.h"

#include <stdint.h>
#include <windows.h>

/* The job object lasts as long as this process does. With its only handle closed, nothing can lift its limits. */
bool sandbox_enter(size_t heap_bytes, Problem *problem)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        .BasicLimitInformation = {.LimitFlags = JOB_OBJECT_LIMIT_ACTIVE_PROCESS |
                                                JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                                (heap_bytes < SIZE_MAX ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0),
                                  .ActiveProcessLimit = 1},
        .ProcessMemoryLimit = heap_bytes < SIZE_MAX ? heap_bytes : 0,
    };
    HANDLE job = CreateJobObjectW(NULL, NULL);
    bool is_held = job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) &&
                   AssignProcessToJobObject(job, GetCurrentProcess());
    unsigned long error = GetLastError();
    if (job)
        CloseHandle(job);
    return is_held || refuse(problem, "the system refused it a job object, with error %lu", error);
}

const char *sandbox_shortfall(void)
{
    return "a job object bounds their memory, but they can reach all that the daemon's user can";
}
