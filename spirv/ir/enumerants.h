#ifndef SPIRV_IR_ENUMERANTS_H
#define SPIRV_IR_ENUMERANTS_H

#include "spirv/ir/ir.h"

typedef void EnumerantVisitor(void *context, const Inst *inst, const Enumeration *enumeration, uint32_t value);

/* Calls `visit` for each enumerant among the instruction's operands: each value, each bit of a mask, and the number of
 * an extended instruction whose set the grammar has. Works on decorations and merge instructions too. */
void visit_enumerants(const Inst *inst, EnumerantVisitor *visit, void *context);

#endif
