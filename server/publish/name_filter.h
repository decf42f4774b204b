/* A Bloom filter of the three-byte runs in a published name, or in the plain parts of a pattern. A pattern can match a
 * name only if the name has all its runs, so a few instructions rule out nearly every pair that does not match. */
#ifndef SERVER_PUBLISH_NAME_FILTER_H
#define SERVER_PUBLISH_NAME_FILTER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    NAME_FILTER_WORDS = 4,
};

typedef struct NameFilter {
    uint64_t words[NAME_FILTER_WORDS];
} NameFilter;

/* Takes a name or a pattern. The result is never empty, so no pattern may match an empty filter. */
NameFilter name_filter_of(const char *channel, const char *text);

static inline bool name_filter_may_match(const NameFilter *pattern, const NameFilter *name)
{
    uint64_t missing = 0;
    for (int i = 0; i < NAME_FILTER_WORDS; i++)
        missing |= pattern->words[i] & ~name->words[i];
    return missing == 0;
}

#endif
