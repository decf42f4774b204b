/* Checks what passes rely on: operands are values defined before their use, types agree, phis match their blocks, and
 * Shader control flow is structured. It is not a full validator. A broken rule fails the job through ir_reject(). */
#ifndef SPIRV_INVARIANTS_INVARIANTS_H
#define SPIRV_INVARIANTS_INVARIANTS_H

#include "spirv/ir/ir.h"

/* A type, constant or global variable. The reader calls this on each before anything else looks inside it. */
void check_declaration(const Module *module, const Inst *inst);

/* The types of one instruction in a function, whose operands are known to exist. */
void check_operand_types(const Module *module, const Inst *inst);

/* Analyzes the function, and checks its merge instructions and edges. */
void check_structure(Function *function);

void check_invariants(Module *module);

/* Also checks the IR's own rules, which only a pass can break: lists of uses, edges, and that all is reachable. */
void check_invariants_after_pass(Module *module);

#endif
