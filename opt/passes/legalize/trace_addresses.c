/* Interpolation needs the address of an input, and an image atomic that of an image. HLSL passes both by value, so its
 * front ends give the address of a local copy, or the value itself.
 *
 * The address of a copy is replaced by the value in it, which lets the copy be promoted. A value is traced back to the
 * memory that it was loaded from. So legalization runs this pass before promotion, and again after it. */
#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"

enum {
    MOST_STEPS = 64, /* back from one operand */
};

static bool is_original(const Inst *pointer)
{
    return storage_class(pointer) == SpvStorageClassInput || storage_class(pointer) == SpvStorageClassUniformConstant;
}

/* Whether the value is loaded from an original, or is a part of what is. */
static bool has_address(const Inst *value)
{
    while (value->op == SpvOpCompositeExtract || value->op == SpvOpCopyObject)
        value = arg(value, 0);
    return value->op == SpvOpLoad && is_original(arg(value, 0));
}

static bool only_moves_components(const Inst *value)
{
    return value->op == SpvOpCompositeConstruct || value->op == SpvOpVectorShuffle ||
           value->op == SpvOpCompositeInsert || value->op == SpvOpCompositeExtract || value->op == SpvOpCopyObject;
}

// NOLINTBEGIN(misc-no-recursion): MOST_STEPS bounds it

static bool can_trace(const Inst *value, uint32_t *steps)
{
    if (!value || value->flags & INST_PLAIN)
        return true;
    if (++*steps > MOST_STEPS || (!only_moves_components(value) && !has_address(value)))
        return false;
    bool is_number = component_type(value->type)->op == SpvOpTypeFloat;
    if (value->op == SpvOpLoad || (!is_number && !has_address(value)))
        return value->op == SpvOpLoad;
    for_each_operand(operand, value) {
        if (!can_trace(operand->def, steps))
            return false;
    }
    return true;
}

static Inst *address_of(Pass *pass, const Inst *value, Inst *position)
{
    Inst *address = value->op == SpvOpLoad ? arg(value, 0) : address_of(pass, arg(value, 0), position);
    if (value->op != SpvOpCompositeExtract)
        return address;
    ArgVec args = {0};
    vec_push(pass->scratch, args, ID(address));
    for (uint32_t i = 1; i < value->count; i++)
        vec_push(pass->scratch, args, ID(constant_uint(pass->module, literal(value, i))));
    Inst *type = type_pointer(pass->module, storage_class(address), value->type);
    return edit_insert(pass, position, SpvOpAccessChain, type, ARGS_OF(args));
}

/* Interpolation works on each component by itself, so it can be done before they are moved. */
static Inst *interpolate(Pass *pass, Inst *model, Inst *value)
{
    if (value->flags & INST_PLAIN)
        return value;
    if (has_address(value)) {
        Inst *address = address_of(pass, value, model);
        Inst *result = edit_rematerialize(pass, model, model);
        edit_retype(pass, result, value->type);
        edit_set_operand(pass, address_operand(result), address);
        return result;
    }
    ArgVec args = {0};
    for_each_operand(operand, value) {
        Arg part = operand->def ? ID(interpolate(pass, model, operand->def)) : LITERAL(operand->literal);
        vec_push(pass->scratch, args, part);
    }
    return edit_insert(pass, model, value->op, value->type, ARGS_OF(args));
}

// NOLINTEND(misc-no-recursion)

static void trace(Pass *pass, Inst *inst, Operand *operand)
{
    Inst *value = operand->def;
    uint32_t steps = 0;
    if (!value || !value->type)
        return;
    if (is_pointer_type(value->type)) {
        if (!is_original(value) && pointee_type(value) && may_be_shown(storage_class(value)) && pass_step(pass))
            edit_set_operand(pass, operand, edit_insert(pass, inst, SpvOpLoad, pointee_type(value), ARGS(ID(value))));
        return;
    }
    if (!can_trace(value, &steps) ||
        (inst->op == SpvOpImageTexelPointer ? !has_address(value) : value->type != inst->type) || !pass_step(pass))
        return;
    if (inst->op == SpvOpImageTexelPointer)
        edit_set_operand(pass, operand, address_of(pass, value, inst));
    else
        edit_replace(pass, inst, interpolate(pass, inst, value));
    edit_erase_if_unused(pass, value);
}

static void run(Pass *pass)
{
    for_each_defined_function(function, pass->module) {
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                if (address_operand(inst) && pass->module->structured)
                    trace(pass, inst, address_operand(inst));
            }
        }
    }
}

const PassInfo pass_trace_addresses = {
    .name = "trace-addresses",
    .summary = "Point interpolation and image atomics at the input or image itself",
    .run = run,
    .is_essential = true,
};
