#include "opt/transforms/unused_tail.h"

#include "opt/edit/conversions.h"

static bool may_cut(const StageVariable *old)
{
    const Inst *variable = old->variable;
    if (initializer_of(variable) || find_decoration(variable, SpvDecorationBuiltIn) ||
        (!is_vertex_processing(old->model) && old->model != SpvExecutionModelFragment))
        return false;
    bool is_input = storage_class(variable) == SpvStorageClassInput;
    bool faces_application = old->model == (is_input ? SpvExecutionModelVertex : SpvExecutionModelFragment);
    return old->type->op == SpvOpTypeStruct || (old->type->op == SpvOpTypeArray && faces_application);
}

/* How many parts must stay. A type cannot be empty, so at least one does. */
static uint32_t count_needed(const StageVariable *old)
{
    uint32_t at = old->is_arrayed ? 2 : 1;
    uint32_t needed = 1;
    for_each_use(use, old->variable) {
        const Inst *user = use->user;
        uint32_t index;
        if (user->op == SpvOpEntryPoint)
            continue;
        if (!is_access_chain(user) || user->count <= at || !constant_index(arg(user, at), &index) ||
            index >= part_count(old->type))
            return part_count(old->type);
        needed = index < needed ? needed : index + 1;
    }
    return needed;
}

void cut_unused_tail(Pass *pass, const StageVariable *old)
{
    if (!may_cut(old))
        return;
    uint32_t needed = count_needed(old);
    if (needed >= part_count(old->type) || !pass_step(pass))
        return;
    Inst *variable = old->variable;
    Inst *type = old->type->op == SpvOpTypeStruct ? edit_shorten_struct(pass, old->type, needed)
                                                  : type_new_array(pass->module, arg(old->type, 0), needed);
    if (old->is_arrayed)
        type = edit_array_like(pass, pointee_type(variable), type);
    Inst *shorter = edit_derive_variable(pass, variable, type, "");
    for_each_use(use, variable)
        edit_set_operand(pass, use, shorter);
    edit_erase_variable(pass, variable);
}
