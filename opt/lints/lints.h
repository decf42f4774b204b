/* Warnings about what a shader does. docs/reference/warnings.md describes each one and its cure. */
#ifndef OPT_LINTS_LINTS_H
#define OPT_LINTS_LINTS_H

#include "debuginfo/debuginfo.h"

typedef enum Lint {
    LINT_DIVERGENT_DERIVATIVE,
    LINT_DIVERGENT_BARRIER,
    LINT_MISSING_NONUNIFORM,
    LINT_DIVERGENT_OPERAND,
    LINT_UNINITIALIZED_READ,
    LINT_INDEX_OUT_OF_RANGE,
    LINT_DIVISION_BY_ZERO,
    LINT_UNWRITTEN_OUTPUT,
    LINT_COUNT,
} Lint;

typedef struct LintInfo {
    const char *code;
    const char *summary;
} LintInfo;

extern const LintInfo lint_table[LINT_COUNT];

typedef struct LintOptions {
    bool is_on[LINT_COUNT];
} LintOptions;

/* Adds warnings to the module's job, and changes nothing else. The module must be sound and canonical, and no pass
 * may have run. */
void lint_module(Module *module, DebugInfo *debug, const LintOptions *options);

#endif
