/* A build's diagnostics as LSP's. */
#ifndef CLIENTS_LSP_FINDINGS_H
#define CLIENTS_LSP_FINDINGS_H

#include "clients/lsp/positions.h"
#include "protocol/answer/diagnostics.h"

typedef struct FindingRules {
    bool shows_remarks; /* those on what was missed or removed; "optimized away" is always shown */

    /* The URI by which the editor knows a canonical path. The caller frees it. */
    char *(*uri_of)(void *context, const char *path);
    void *context;
} FindingRules;

typedef struct Finding {
    struct Finding *next;
    const char *path; /* one of its list's `files` */
    const char *message;
    EditorRange range;
    Span json;
} Finding;

/* All zeroes is none. */
typedef struct Findings {
    StringList files; /* the canonical paths of those that the editor is told about, which may be clean */
    Finding *first;
    Finding *last;
    MemoryRegion memory;
} Findings;

Findings findings_of(const DiagnosticList *list, const Sources *sources, const FindingRules *rules);

/* Returns the list's own copy of the path. */
const char *findings_add_file(Findings *findings, const char *path);

/* Returns whether the file had any. */
bool findings_remove_file(Findings *findings, const char *path);

void findings_free(Findings *findings);

#endif
