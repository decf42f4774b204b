/* Compares a build with the index of an earlier one. */
#ifndef CLIENTS_BUILD_BASELINE_H
#define CLIENTS_BUILD_BASELINE_H

#include "clients/build/index.h"

typedef struct BaselineSettings {
    const char *path; /* or NULL */
    bool limits_growth;
    double most_growth; /* in percent of a variant's instructions */
    bool freezes_layouts;
} BaselineSettings;

/* Read it before the build, which may replace it. */
bool baseline_read(const char *path, BuildIndex *baseline, Problem *problem);

/* Prints what grew and whose layout changed, and returns whether that is within the budget. `folder` has the records'
 * files. */
bool baseline_compare(const BaselineSettings *settings, const BuildIndex *baseline, const char *folder,
                      const VariantRecord *records, size_t count);

#endif
