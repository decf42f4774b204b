/* Adds to the memory operands or image operands that end an access: a mask, and then the arguments of its bits. */
#ifndef OPT_TRANSFORMS_MEMORY_OPERANDS_H
#define OPT_TRANSFORMS_MEMORY_OPERANDS_H

#include "opt/context/pass.h"

typedef struct AddedOperands {
    uint32_t bits;      /* those that have no argument */
    uint32_t scope_bit; /* the one that makes writes available or visible, or 0 */
    Inst *scope;        /* its argument */
} AddedOperands;

bool has_memory_model(const Module *module, uint32_t model);

/* These rewrite an access whose mask is operand `at`, or would be if it had one. */
void add_memory_operands(Pass *pass, Inst *access, uint32_t at, AddedOperands added);
void add_image_operands(Pass *pass, Inst *access, uint32_t at, AddedOperands added);

/* Rewrites an OpCopyMemory as a load and a store, so that each side has operands of its own. */
void add_copy_operands(Pass *pass, Inst *copy, AddedOperands to_target, AddedOperands to_source);

#endif
