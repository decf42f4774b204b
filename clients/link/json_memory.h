/* A tree from cJSON silently lacks any member for which there was no memory, and a library cannot change cJSON's
 * allocator, which belongs to the program. What a refusal does leave is errno, there and in OpenSSL. */
#ifndef CLIENTS_LINK_JSON_MEMORY_H
#define CLIENTS_LINK_JSON_MEMORY_H

#include <errno.h>
#include <stdbool.h>

static inline void json_watch_memory(void)
{
    errno = 0;
}

/* Whether this thread was refused memory since json_watch_memory(). */
static inline bool json_lacked_memory(void)
{
    return errno == ENOMEM;
}

#endif
