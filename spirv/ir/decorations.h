/* An instruction's decorations are a list, linked by `next`, of decorating instructions without their target operand.
 * Lists never change, so clones share them. */
#ifndef SPIRV_IR_DECORATIONS_H
#define SPIRV_IR_DECORATIONS_H

#include "spirv/ir/ir.h"

static inline bool decorates_member(const Inst *decoration)
{
    return decoration->op == SpvOpMemberDecorate || decoration->op == SpvOpMemberDecorateString ||
           decoration->op == OP_MEMBER_DECORATE_ID;
}

static inline uint32_t decoration_kind(const Inst *decoration)
{
    return literal(decoration, decorates_member(decoration));
}

/* The first literal after the kind, such as a Binding's number. */
static inline uint32_t decoration_value(const Inst *decoration)
{
    return literal(decoration, decorates_member(decoration) + 1);
}

/* These serve only HLSL reflection, which reads them from variables and members. */
static inline bool is_reflection_kind(uint32_t kind)
{
    return kind == SpvDecorationUserSemantic || kind == SpvDecorationUserTypeGOOGLE ||
           kind == SpvDecorationCounterBuffer;
}

const Inst *find_decoration(const Inst *inst, uint32_t kind);
const Inst *find_member_decoration(const Inst *type, uint32_t member, uint32_t kind);

bool decorations_include(const Inst *list, const Inst *decoration);

/* Whether both have the same decorations, in any order. */
bool same_decorations(const Inst *a, const Inst *b);

#endif
