#include "opt/edit_reflection.h"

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
        copy_decoration(pass->module, inst, vec_pop(kept));
}

void edit_hand_over_identity(Pass *pass, const Inst *old, Inst *heir)
{
    heir->decorations = old->decorations;
    debug_copy_name(pass->debug, old, heir);
}

void edit_remove_extensions(Pass *pass, bool (*is_unwanted)(const Inst *extension))
{
    Insts *extensions = &pass->module->extensions;
    uint32_t kept = 0;
    for_each(Inst, extension, *extensions) {
        if (!is_unwanted(extension))
            extensions->items[kept++] = extension;
    }
    extensions->count = kept;
}
