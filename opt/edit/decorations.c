#include "opt/edit/edit.h"

#include "debuginfo/debuginfo.h"

void edit_remove_decorations(Pass *pass, Inst *inst, bool (*is_unwanted)(const Inst *decoration))
{
    const Inst *last = NULL;
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next)
        last = is_unwanted(decoration) ? decoration : last;
    if (!last)
        return;

    /* Lists are shared, so what stands before the last unwanted one is copied. */
    VEC(const Inst *) kept = {0};
    for (const Inst *decoration = inst->decorations; decoration != last->next; decoration = decoration->next) {
        if (is_unwanted(decoration))
            ir_unlink_operands((Inst *)decoration);
        else
            vec_push(pass->scratch, kept, decoration);
    }
    inst->decorations = last->next;
    while (kept.count)
        edit_copy_decoration(pass, inst, vec_pop(kept));
}

void edit_hand_over_identity(Pass *pass, const Inst *old, Inst *heir)
{
    heir->decorations = old->decorations;
    debug_copy_name(pass->debug, old, heir);
    if (old->flags & INST_GLOBAL)
        vec_push(pass->module->arena, pass->module->successions, (Succession){old, heir, WHOLE_VARIABLE});
}

static void prepend(Inst *inst, Inst *decoration)
{
    decoration->next = (Inst *)inst->decorations;
    inst->decorations = decoration;
}

void edit_add_decoration(Pass *pass, Inst *inst, Args args)
{
    prepend(inst, ir_make(pass->module, SpvOpDecorate, NULL, args));
}

void edit_copy_decoration(Pass *pass, Inst *to, const Inst *decoration)
{
    Inst *copy = ir_clone_unlinked(pass->module, decoration);
    ir_link_operands(copy);
    prepend(to, copy);
}

void edit_inherit_decoration(Pass *pass, Inst *to, const Inst *from, uint32_t kind)
{
    const Inst *decoration = find_decoration(from, kind);
    if (!decoration || find_decoration(to, kind))
        return;
    if (!to->decorations && !decoration->next)
        to->decorations = decoration;
    else
        edit_copy_decoration(pass, to, decoration);
}

void edit_decorate_like(Pass *pass, Inst *inst, const Inst *model)
{
    (void)pass;
    inst->decorations = model->decorations;
}

static bool is_no_wrap(const Inst *decoration)
{
    return decoration_kind(decoration) == SpvDecorationNoSignedWrap ||
           decoration_kind(decoration) == SpvDecorationNoUnsignedWrap;
}

void edit_drop_no_wrap(Pass *pass, Inst *inst)
{
    edit_remove_decorations(pass, inst, is_no_wrap);
}
