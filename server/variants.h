/* Lets a worker read a module once for a run of orders that differ in spec constants alone. */
#ifndef SERVER_VARIANTS_H
#define SERVER_VARIANTS_H

#include "opt/optimize.h"
#include "server/order.h"

/* The order that began the run. All zeroes is none. */
typedef struct Variants {
    Buffer order;
    Buffer module; /* decoded */
    bool is_prepared;
} Variants;

/* Begins a run with an order that has just been carried out, or ends the last run if that order fixes no constant. Both
 * buffers may be swapped for others. */
void variants_begin(Variants *variants, Buffer *order, Buffer *module);

/* What optimizer_run() would give if memory suffices, or NULL if the order is not part of the run. The optimizer must
 * have had no other job since the run began. */
const Result *variants_continue(Variants *variants, Optimizer *optimizer, const Order *order);

void variants_end(Variants *variants);

#endif
