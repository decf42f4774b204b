/* Patterns over paths and published names: `*` matches any run of bytes without a '/', `**` any run at all, and every
 * other byte itself. All ways to match are followed at once, a bit for each, so no pattern makes matching backtrack. */
#ifndef BASE_NAME_PATTERN_H
#define BASE_NAME_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_NAME_BYTES = 1024, /* for a pattern, a channel and a published name */
};

typedef struct NamePattern NamePattern;

/* `text` has at most MAX_NAME_BYTES. The caller frees the pattern with free(). */
NamePattern *name_pattern_compile(const char *text);
bool name_pattern_matches(const NamePattern *pattern, const char *name);

#endif
