/* Takes in the tasks that have ended, and tells the user: a line of JSON for each variant, each fault once, and a
 * summary. */
#ifndef CLIENTS_BUILD_TALLY_H
#define CLIENTS_BUILD_TALLY_H

#include "clients/build/dependencies.h"
#include "clients/build/task.h"
#include "clients/manifest/faults.h"
#include "clients/output/diagnostic_log.h"
#include "clients/output/progress.h"

/* Set the first five, and zero the rest. */
typedef struct Tally {
    const Project *project;
    const char *manifest_path; /* as it was typed */
    bool prints_json;
    ProgressBar *progress;
    VariantRecord *records; /* with room for all */

    size_t count;
    size_t failed_count;
    size_t cached_count;
    bool has_unwritten;
    Audience audience; /* of all the sources */
    Faults faults;
    Dependencies dependencies;
    MemoryRegion memory;
} Tally;

/* Returns false if stdout can no longer be written. */
bool tally_add(void *context, BuildTask *task);

void tally_log_faults(Tally *tally, DiagnosticLog *log);
void tally_print_summary(const Tally *tally, size_t compilation_count, double seconds);
void tally_free(Tally *tally);

#endif
