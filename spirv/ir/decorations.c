#include "spirv/ir/decorations.h"

#include "spirv/ir/types.h"

const Inst *find_decoration(const Inst *inst, uint32_t kind)
{
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        if (!decorates_member(decoration) && decoration_kind(decoration) == kind)
            return decoration;
    }
    return NULL;
}

const Inst *find_member_decoration(const Inst *type, uint32_t member, uint32_t kind)
{
    for (const Inst *decoration = type->decorations; decoration; decoration = decoration->next) {
        if (decorates_member(decoration) && literal(decoration, 0) == member && decoration_kind(decoration) == kind)
            return decoration;
    }
    return NULL;
}

bool decorations_include(const Inst *list, const Inst *decoration)
{
    while (list && !(list->op == decoration->op && same_operands(list, decoration)))
        list = list->next;
    return list != NULL;
}

static bool includes(const Inst *list, const Inst *wanted)
{
    for (; wanted; wanted = wanted->next) {
        if (!decorations_include(list, wanted))
            return false;
    }
    return true;
}

bool same_decorations(const Inst *a, const Inst *b)
{
    return a->decorations == b->decorations ||
           (includes(a->decorations, b->decorations) && includes(b->decorations, a->decorations));
}
