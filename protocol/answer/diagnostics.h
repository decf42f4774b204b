/* Diagnostics that outlive their job, and that a client may add to and edit. */
#ifndef PROTOCOL_ANSWER_DIAGNOSTICS_H
#define PROTOCOL_ANSWER_DIAGNOSTICS_H

#include "base/region.h"
#include "spirv/job/diagnostic.h"

typedef struct Annotations {
    Annotation *items;
    size_t count;
} Annotations;

typedef struct OwnedDiagnostic {
    Severity severity;
    const char *code;
    Annotation headline;
    Annotations inlined_at;
    Annotations notes;
} OwnedDiagnostic;

/* All zeroes is empty. If `memory` has failed, the list is good only for freeing. */
typedef struct DiagnosticList {
    OwnedDiagnostic *items;
    size_t count;
    size_t capacity;
    MemoryRegion memory; /* holds all that the items point to, unless that is static */
} DiagnosticList;

const char *severity_name(Severity severity);

/* An annotation with no place, and a copy of the message that lasts as long as the list. */
Annotation diagnostics_annotation(DiagnosticList *list, Span message);

void diagnostics_add(DiagnosticList *list, OwnedDiagnostic diagnostic);

/* Adds a copy that owes nothing to the original. */
void diagnostics_add_copy(DiagnosticList *list, const OwnedDiagnostic *diagnostic);
DiagnosticList diagnostics_copy(const DiagnosticList *list);

/* `code` must be static. */
void diagnostics_add_error(DiagnosticList *list, const char *code, const char *format, ...) PRINTF_LIKE(3);

void diagnostics_add_note(DiagnosticList *list, OwnedDiagnostic *diagnostic, Annotation note);

/* Moves all of `other` to the end of `list`. */
void diagnostics_merge(DiagnosticList *list, DiagnosticList *other);

/* Shows `visit` each headline, note and caller. What it makes them point to must be in `memory`. */
void diagnostics_visit_places(DiagnosticList *list,
                              void (*visit)(void *context, Annotation *place, MemoryRegion *memory), void *context);

/* NULL if there is none. */
const OwnedDiagnostic *diagnostics_first_error(const DiagnosticList *list);

/* For a list whose source lines were filled in afterwards, where the optimizer could not see their comments. */
void diagnostics_drop_silenced(DiagnosticList *list);

void diagnostics_free(DiagnosticList *list);

#endif
