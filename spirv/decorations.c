#include "spirv/decorations.h"

#include "spirv/types.h"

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

static void prepend(Inst *inst, Inst *decoration)
{
    decoration->next = (Inst *)inst->decorations;
    inst->decorations = decoration;
}

void add_decoration(Module *module, Inst *inst, Args args)
{
    prepend(inst, ir_make(module, SpvOpDecorate, NULL, args));
}

void copy_decoration(Module *module, Inst *to, const Inst *decoration)
{
    Inst *copy = ir_clone_unlinked(module, decoration);
    ir_link_operands(copy);
    prepend(to, copy);
}

void inherit_decoration(Module *module, Inst *to, const Inst *from, uint32_t kind)
{
    const Inst *decoration = find_decoration(from, kind);
    if (!decoration || find_decoration(to, kind))
        return;
    if (!to->decorations && !decoration->next)
        to->decorations = decoration;
    else
        copy_decoration(module, to, decoration);
}

static bool is_no_wrap_kind(uint32_t kind)
{
    return kind == SpvDecorationNoSignedWrap || kind == SpvDecorationNoUnsignedWrap;
}

bool promises_no_wrap(const Inst *inst)
{
    const Inst *decoration = inst->decorations;
    while (decoration && !is_no_wrap_kind(decoration_kind(decoration)))
        decoration = decoration->next;
    return decoration != NULL;
}

void drop_no_wrap(Module *module, Inst *inst)
{
    if (!promises_no_wrap(inst))
        return;
    const Inst *decoration = inst->decorations;
    for (inst->decorations = NULL; decoration; decoration = decoration->next) {
        if (!is_no_wrap_kind(decoration_kind(decoration)))
            copy_decoration(module, inst, decoration);
    }
}
