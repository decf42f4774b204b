/* Questions about pointers and the instructions that use them. */
#ifndef OPT_ANALYSIS_POINTERS_H
#define OPT_ANALYSIS_POINTERS_H

#include "opt/context/pass.h"

/* What a pointer is derived from by access chains and copies: a variable, a parameter, or something unknown. */
static inline Inst *pointer_root(Inst *pointer)
{
    while (is_access_chain(pointer) || pointer->op == SpvOpCopyObject)
        pointer = arg(pointer, 0);
    return pointer;
}

/* Whether the variable, or a member on the way to or inside what `pointer` points at, has this decoration. */
bool pointer_has_decoration(const Inst *pointer, uint32_t kind);

/* Whether a load, store or copy must happen exactly as written: it is volatile, by its own operands or through its
 * pointer, or it takes part in the Vulkan memory model's availability and visibility. */
bool is_pinned_access(const Inst *access);

/* Whether the instruction must stay even if its result is unused. */
bool has_effect(const Inst *inst);

/* Whether this is an instruction of a function's code that may go once nothing uses it. */
static inline bool can_be_erased(const Inst *inst)
{
    return inst && inst->block && !is_erased(inst) && !is_variable(inst) && inst->op != SpvOpFunctionParameter &&
           !has_effect(inst);
}

/* Whether `use` is the pointer of a load or store that is not pinned, and that moves exactly the pointee's type. */
bool is_plain_access(const Operand *use);

/* Whether a debugger may show a variable from memory of this storage class. */
static inline bool may_be_shown(uint32_t storage)
{
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate ||
           storage == SpvStorageClassOutput || storage == SpvStorageClassWorkgroup || storage == SpvStorageClassGeneric;
}

static inline bool is_lifetime_marker(const Inst *inst)
{
    return inst->op == SpvOpLifetimeStart || inst->op == SpvOpLifetimeStop;
}

/* Appends the uses of `pointer` and of each pointer derived from it. A use that derives one comes before that one's. */
typedef VEC(Operand *) Uses;
void collect_pointer_uses(Arena *arena, Inst *pointer, Uses *uses);

/* Whether `use` is the base of an access chain or the operand of a copy. */
static inline bool derives_pointer(const Operand *use)
{
    return (is_access_chain(use->user) || use->user->op == SpvOpCopyObject) && operand_index(use) == 0;
}

#endif
