/* Builds the IR from a scanned binary, in two steps. Between them the module is just as the input has it, so that debug
 * info can be lifted from it and it can be checked. */
#ifndef SPIRV_BINARY_READER_H
#define SPIRV_BINARY_READER_H

#include "spirv/binary/input.h"

/* Fills in each item's `inst` or `is_debug`. Unreachable blocks are still there, and uses are not yet linked. */
Module *read_module(Input *input);

/* Drops unreachable blocks and puts everything that a pass can see, the order of uses included, in the order that the
 * writer would give it. A module and its rewritten self then look alike to every pass. */
void canonicalize_module(Module *module);

#endif
