#include "opt/edit/spec.h"

#include "opt/edit/edit.h"

#include "debuginfo/debuginfo.h"

void edit_set_spec_default(Pass *pass, Inst *spec, const Inst *value)
{
    (void)pass;
    if (value->op != SpvOpConstant)
        spec->op = value->op == SpvOpConstantTrue ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse;
    for (uint32_t i = 0; i < value->count; i++)
        spec->operands[i].literal = literal(value, i);
}

static bool outlives_specialization(const Inst *decoration)
{
    return decoration_kind(decoration) == SpvDecorationBuiltIn ||
           decoration_kind(decoration) == SpvDecorationLinkageAttributes;
}

static Inst *listed_copy(Pass *pass, Inst *spec, const Inst *value)
{
    Inst *copy = ir_clone_unlinked(pass->module, value);
    ir_link_operands(copy);
    copy->flags &= ~INST_SHARED;
    copy->decorations = NULL;
    copy->word_offset = spec->word_offset;
    list_insert(&pass->module->globals, spec, copy);
    debug_copy_name(pass->debug, spec, copy);
    return copy;
}

void edit_resolve_spec_constant(Pass *pass, Inst *spec, Inst *value)
{
    Inst *copy = NULL;
    for (const Inst *decoration = spec->decorations; decoration; decoration = decoration->next) {
        if (!outlives_specialization(decoration))
            continue;
        if (!copy)
            value = copy = listed_copy(pass, spec, value);
        edit_copy_decoration(pass, copy, decoration);
    }
    edit_replace(pass, spec, value);
}

static bool is_interned(const Inst *inst)
{
    bool has_identity = inst->decorations || is_aggregate_type(inst) || inst->op == SpvOpTypeRuntimeArray;
    return (inst->flags & (INST_SHARED | INST_FORWARD | INST_ERASED)) == INST_SHARED && !has_identity &&
           inst->op != SpvOpString && inst->op != SpvOpExtInstImport;
}

/* What is shared lists no uses, so there are no links to mend. */
static void follow_merges(Inst *inst)
{
    if (inst->type)
        inst->type = current_value(inst->type);
    for (uint32_t i = 0; i < inst->count; i++) {
        if (arg(inst, i) && arg(inst, i)->flags & INST_SHARED)
            inst->operands[i].def = current_value(arg(inst, i));
    }
}

void edit_merge_shared(Pass *pass, Inst *inst, Inst *survivor)
{
    (void)pass;
    ir_unlink_operands(inst);
    inst->flags |= INST_ERASED;
    inst->replacement = survivor;
}

void edit_intern_again(Pass *pass)
{
    Module *module = pass->module;
    ArgVec args = {0};
    /* An interned instruction is made after its parts, so one sweep in that order settles them all. */
    for (uint32_t id = 1; id < module->insts.count; id++) {
        Inst *inst = module->insts.items[id];
        if (!is_interned(inst))
            continue;
        follow_merges(inst);
        args.count = 0;
        for_each_operand(operand, inst)
            vec_push(pass->scratch, args, operand_as_arg(operand));
        Inst *survivor = intern(module, inst->op, inst->type, ARGS_OF(args));
        if (survivor != inst)
            edit_merge_shared(pass, inst, survivor);
    }
    for (uint32_t id = 1; id < module->insts.count; id++)
        follow_merges(module->insts.items[id]);
}
