/* Rules that replace the start of a path, and the three kinds of text in which modules hold paths. */
#ifndef DEBUGINFO_TWIN_PREFIX_MAP_H
#define DEBUGINFO_TWIN_PREFIX_MAP_H

#include "spirv/job/job.h"

typedef struct PrefixRule {
    const char *old_prefix;
    const char *new_prefix;
} PrefixRule;

typedef VEC(PrefixRule) PrefixMap;

/* `text` is NULL, or has one OLD=NEW on each line. If it is wrong, the job fails with FAILURE_OPTIONS. */
PrefixMap prefix_map_parse(Job *job, const char *text);

/* A rule matches whole components, with any run of slashes and backslashes equal to any other. The last one wins. */
const char *prefix_map_path(Arena *arena, PrefixMap map, const char *path);

/* Maps each path in a command line, be it a word of its own, quoted, or attached to an option. */
const char *prefix_map_command(Arena *arena, PrefixMap map, const char *command);

/* Maps the paths that a compiler put into source text. What the author wrote, and the line numbers, stay. */
const char *prefix_map_source(Arena *arena, PrefixMap map, const char *source);

#endif
