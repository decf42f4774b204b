/* The codes that a user can switch off, switch on or make errors, and what the options say of each. */
#ifndef OPT_WARNINGS_H
#define OPT_WARNINGS_H

#include "opt/lints/lints.h"
#include "opt/optimize.h"

enum {
    MOST_CODES = 64,
};

typedef enum WarningLevel {
    LEVEL_UNSET,
    LEVEL_OFF,
    LEVEL_ON,      /* a warning, or an error if warnings are errors */
    LEVEL_WARNING, /* a warning even then */
    LEVEL_ERROR,
} WarningLevel;

typedef struct WarningLevels {
    WarningLevel of_code[MOST_CODES]; /* in the order of optimizer_describe_code(); none is LEVEL_UNSET */
    bool are_errors;
} WarningLevels;

/* An unknown code or level fails the job with FAILURE_OPTIONS. */
WarningLevels warning_levels_parse(Job *job, const Options *options);

/* Leaves out the lints that are off, so that they cost nothing. */
LintOptions warning_levels_for_lints(const WarningLevels *levels);

/* Removes the diagnostics that are off or that a comment silences, and raises those that were made errors. Returns how
 * many remain. */
size_t warning_levels_apply(const WarningLevels *levels, Diagnostic *diagnostics, size_t count);

#endif
