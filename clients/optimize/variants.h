/* Optimizes one job after another, and reads a module only once for jobs that differ in spec constants alone. */
#ifndef CLIENTS_OPTIMIZE_VARIANTS_H
#define CLIENTS_OPTIMIZE_VARIANTS_H

#include "clients/optimize/plan.h"
#include "opt/optimize.h"

/* What an Optimizer has prepared. All zeroes is nothing. */
typedef struct Variants {
    const Job *first; /* or NULL */
    Buffer input;
} Variants;

/* Gives what optimizer_run() would. `next` is the job that follows, or NULL. `input` may be swapped for another. */
const Result *variants_run(Variants *variants, Optimizer *optimizer, const Job *job, const Job *next, Buffer *input);

void variants_free(Variants *variants);

#endif
