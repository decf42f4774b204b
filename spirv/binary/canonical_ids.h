/* Ids that follow from content. Two modules then have the same words wherever they have the same code, whatever comes
 * before it, so a compressor that sees both finds long matches. */
#ifndef SPIRV_BINARY_CANONICAL_IDS_H
#define SPIRV_BINARY_CANONICAL_IDS_H

#include "spirv/binary/input.h"

/* An id for each of `real`, which is all real code in the order in which the writer numbers it. */
const uint32_t *choose_canonical_ids(Module *module, Insts real);

/* A test that costs nothing, and that nearly every other module fails. */
bool may_have_canonical_ids(const Input *input);

#endif
