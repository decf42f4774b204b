/* The options of one job. */
#ifndef OPT_OPTIONS_H
#define OPT_OPTIONS_H

#include <stdbool.h>

typedef enum DebugInfoMode {
    DEBUG_INFO_KEEP,
    DEBUG_INFO_STRIP,
} DebugInfoMode;

/* All zeroes is the default. */
typedef struct Options {
    const char *pipeline;   /* presets and passes, such as "inline{budget=8},adce"; NULL or "" runs no pass */
    const char *target_env; /* one of spirv-opt's names, or NULL */
    DebugInfoMode debug_info;
    bool preserve_bindings;
    bool preserve_interface;
    bool keep_names;
    bool validate_after_all;
} Options;

#endif
