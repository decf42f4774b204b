/* SPIR-V wants a pointer argument to be a whole variable, and HLSL front ends pass an `inout` member or element as an
 * access chain. This passes a local copy instead, and writes it back after the call, which is what `inout` means.
 * Nothing is written back if the callee only reads it.
 *
 * Left alone: a resource, which cannot be copied, and an argument whose parameter is not in Function storage. */
#include "opt/analysis/pointers.h"
#include "opt/edit/conversions.h"

typedef enum Usage {
    USAGE_UNKNOWN,
    USAGE_READ,
    USAGE_WRITTEN,
} Usage;

typedef struct Fixer {
    Pass *pass;
    IdNumbers usages; /* by parameter */
} Fixer;

static bool may_write(Fixer *fixer, const Function *callee, Inst *parameter)
{
    Usage usage = number_get(&fixer->usages, parameter);
    if (usage == USAGE_UNKNOWN) {
        usage = callee->blocks.count ? USAGE_READ : USAGE_WRITTEN;
        Uses uses = {0};
        collect_pointer_uses(fixer->pass->scratch, parameter, &uses);
        for_each(Operand, use, uses) {
            if (!derives_pointer(use) && use->user->op != SpvOpLoad)
                usage = USAGE_WRITTEN;
        }
        number_set(fixer->pass->scratch, &fixer->usages, parameter, usage);
    }
    return usage == USAGE_WRITTEN;
}

static bool needs_copy(const Inst *argument, const Inst *parameter)
{
    return is_access_chain(argument) && parameter->type->op == SpvOpTypePointer &&
           storage_class(parameter) == SpvStorageClassFunction && pointee_type(argument) == pointee_type(parameter) &&
           storage_class(argument) != SpvStorageClassPhysicalStorageBuffer && !type_is_opaque(pointee_type(argument));
}

static bool is_writable(Inst *pointer)
{
    Inst *root = pointer_root(pointer);
    switch (storage_class(root)) {
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
    case SpvStorageClassUniformConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return false;
    case SpvStorageClassUniform:
        return !find_decoration(innermost_type(root->type), SpvDecorationBlock);
    default:
        return true;
    }
}

static void fix_call(Fixer *fixer, Inst *call)
{
    Pass *pass = fixer->pass;
    const Function *callee = as_function(arg(call, 0));
    Inst *after = call->next;
    Operand *operand = call->operands;
    for_each_in_list(parameter, callee->parameters) {
        Inst *argument = (++operand)->def;
        if (!needs_copy(argument, parameter) || !pass_step(pass))
            continue;
        Inst *copy = edit_add_variable(pass, call->block->function, parameter->type, NULL);
        Inst *value = edit_insert(pass, call, SpvOpLoad, pointee_type(copy), ARGS(ID(argument)));
        edit_insert(pass, call, SpvOpStore, NULL, ARGS(ID(copy), ID(value)));
        edit_set_operand(pass, operand, copy);
        if (may_write(fixer, callee, parameter) && is_writable(argument)) {
            value = edit_insert_after(pass, after->prev, SpvOpLoad, pointee_type(copy), ARGS(ID(copy)));
            edit_insert_after(pass, value, SpvOpStore, NULL, ARGS(ID(argument), ID(value)));
        }
    }
}

static void run(Pass *pass)
{
    Fixer fixer = {.pass = pass};
    for_each_defined_function(function, pass->module) {
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                if (inst->op == SpvOpFunctionCall)
                    fix_call(&fixer, inst);
            }
        }
    }
}

const PassInfo pass_fix_func_call_param = {
    .name = "fix-func-call-param",
    .summary = "Pass a local copy where an argument is a pointer to a member or element",
    .run = run,
    .is_essential = true,
};
