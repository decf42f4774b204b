/* How many CPUs a container or a service may keep busy, which libuv does not know. */
#ifndef BASE_OS_CPU_QUOTA_H
#define BASE_OS_CPU_QUOTA_H

#include <stddef.h>

/* The tightest quota of this process's control groups and their ancestors, v1 or v2, rounded up; or SIZE_MAX if there
 * is none. `root` goes before every path, and is "" outside tests. */
size_t cpu_quota(const char *root);

/* One for each CPU that this process can use. */
size_t default_worker_count(void);

#endif
