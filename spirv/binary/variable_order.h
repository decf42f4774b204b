#ifndef SPIRV_BINARY_VARIABLE_ORDER_H
#define SPIRV_BINARY_VARIABLE_ORDER_H

#include "spirv/ir/ir.h"

/* Puts variables, global and local, in the order of their first use, with the unused ones last, and sorts the entry
 * points' interfaces alike. Compilers declare variables in another order when they emit debug info, and two builds of
 * one source should still give the same code. The functions must be analyzed. */
void order_variables(Module *module);

#endif
