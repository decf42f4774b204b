#ifndef SPIRV_BINARY_PHI_ORDER_H
#define SPIRV_BINARY_PHI_ORDER_H

#include "spirv/ir/ir.h"

/* RenderDoc runs a block's phis one after another, not at once. This puts each phi before the phis of its block that it
 * reads, and where they read each other in a ring, has one read a copy made in the predecessor. Phis that are in order
 * stay as they are. The result is real code, so it is the same with and without debug info. */
void order_phis(Function *function);

#endif
