/* Which instructions work on each component of a vector by itself. */
#ifndef OPT_ANALYSIS_COMPONENTWISE_H
#define OPT_ANALYSIS_COMPONENTWISE_H

#include "spirv/ir/types.h"

/* Whether component i of the result depends only on component i of each vector operand and on the scalar operands, and
 * no value of theirs is undefined behaviour. It is then true that all vectors among them have one length. */
bool is_componentwise(const Inst *inst);

#endif
