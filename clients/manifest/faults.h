/* Gathers the diagnostics of many variants, so that each is reported once, with what its variants have in common. */
#ifndef CLIENTS_MANIFEST_FAULTS_H
#define CLIENTS_MANIFEST_FAULTS_H

#include "base/digest.h"
#include "clients/manifest/manifest.h"
#include "protocol/answer/diagnostics.h"

typedef struct Fault {
    IndexEntry entry;
    size_t number;         /* of its diagnostic in the list */
    const Variant *first;  /* of those that have it, in the manifest's order */
    const Variant *latest; /* to be added */
    size_t variant_count;
    Buffer shaders; /* two sets of pointers */
    Buffer values;
} Fault;

/* All zeroes is none. It does not grow with the number of variants, and the manifest must outlast it. */
typedef struct Faults {
    DiagnosticList diagnostics; /* copies, in the order in which they were first added */
    DigestIndex index;
    Buffer faults; /* of pointers */
} Faults;

/* Add each variant once. Returns how many diagnostics were new; they are the last in the list. */
size_t faults_add(Faults *faults, const Variant *variant, const DiagnosticList *list);

size_t faults_count(const Faults *faults);
const Fault *fault_at(const Faults *faults, size_t index);

/* "fails in 12 of 48 variants, all with NORMAL_MAP=1", or NULL for a shader's only variant. The caller frees it. */
char *describe_fault(const Faults *faults, const Fault *fault);

void faults_free(Faults *faults);

#endif
