/* A build's diagnostics as LSP's, sorted by file. */
#ifndef CLIENTS_LSP_FINDINGS_H
#define CLIENTS_LSP_FINDINGS_H

#include "clients/compile/sources.h"

typedef struct FindingRules {
    bool shows_remarks; /* those on what was missed or removed; "optimized away" is always shown */

    /* The URI by which the editor knows a canonical path. The caller frees it. */
    char *(*uri_of)(void *context, const char *path);
    void *context;
} FindingRules;

/* An object that has an array of diagnostics for each canonical path. */
cJSON *findings_by_file(const cJSON *diagnostics, const Sources *sources, const FindingRules *rules);

/* Takes over `finding`, and adds it unless it is there already. */
void add_distinct(cJSON *array, cJSON *finding);

#endif
