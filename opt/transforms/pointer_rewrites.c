#include "opt/transforms/pointer_rewrites.h"

#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"

static bool is_local_memory(Inst *pointer)
{
    const Inst *root = pointer_root(pointer);
    return root->op == SpvOpVariable && root->block;
}

static void expand_copy(Pass *pass, Inst *copy)
{
    Inst *target = arg(copy, 0);
    Inst *source = arg(copy, 1);
    Inst *type = pointee_type(source);
    if (!type || type != pointee_type(target) || is_pinned_access(copy) || !pass_step(pass))
        return;
    /* One set of memory operands serves both pointers. Of two, the first is the target's. */
    Arg load[3] = {ID(source)};
    Arg store[4] = {ID(target)};
    uint32_t first_size = copy->count == 2 ? 0 : 1 + ((literal(copy, 2) & SpvMemoryAccessAlignedMask) != 0);
    uint32_t source_at = copy->count > 2 + first_size ? 2 + first_size : 2;
    for (uint32_t i = 0; i < first_size; i++)
        store[2 + i] = LITERAL(literal(copy, 2 + i));
    for (uint32_t i = source_at; i < copy->count; i++)
        load[1 + i - source_at] = LITERAL(literal(copy, i));
    store[1] = ID(edit_insert(pass, copy, SpvOpLoad, type, (Args){load, 1 + copy->count - source_at}));
    edit_rewrite(pass, copy, SpvOpStore, (Args){store, 2 + first_size});
}

void expand_local_copies(Pass *pass, Function *function)
{
    if (!pass->module->has_copies)
        return;
    for_each_block(block, function) {
        for_each_inst(inst, block) {
            if (inst->op == SpvOpCopyMemory && (is_local_memory(arg(inst, 0)) || is_local_memory(arg(inst, 1))))
                expand_copy(pass, inst);
            bool copies = inst->op == SpvOpCopyObject || (is_access_chain(inst) && inst->count == 1);
            if (copies && inst->type == arg(inst, 0)->type && is_local_memory(inst) && pass_step(pass))
                edit_replace(pass, inst, arg(inst, 0));
        }
    }
}

void propagate_storage_class(Pass *pass, Inst *pointer)
{
    Uses uses = {0};
    collect_pointer_uses(pass->scratch, pointer, &uses);
    for_each(Operand, use, uses) {
        Inst *derived = use->user;
        if (derives_pointer(use) && storage_class(derived) != storage_class(pointer))
            edit_retype(pass, derived, type_pointer(pass->module, storage_class(pointer), pointee_type(derived)));
    }
}
