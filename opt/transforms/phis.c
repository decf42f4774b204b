#include "opt/transforms/phis.h"

#include "opt/edit/edit.h"

void phi_builder_init(PhiBuilder *builder, Pass *pass, Function *function)
{
    cfg_analyze(function);
    *builder = (PhiBuilder){.pass = pass};
    reaching_init(&builder->reaching, pass->scratch, function);
}

void phi_builder_begin(PhiBuilder *builder, Inst *initial)
{
    reaching_reset(&builder->reaching);
    builder->initial = initial;
    builder->phis.count = 0;
}

static Inst *phi_at(PhiBuilder *builder, Reach *join)
{
    if (!join->at_entry) {
        join->at_entry = edit_add_phi(builder->pass, join->block, builder->initial->type);
        vec_push(builder->pass->scratch, builder->phis, join->at_entry);
    }
    return join->at_entry;
}

static Inst *value_leaving(PhiBuilder *builder, Reach *reach)
{
    if (!reach)
        return builder->initial;
    return reach->at_exit ? current_value(reach->at_exit) : phi_at(builder, reach);
}

Inst *phi_builder_value_on_entry(PhiBuilder *builder, const Block *block)
{
    Reach *reach = reaching_at_entry(&builder->reaching, block);
    return reach && reach->block == block ? phi_at(builder, reach) : value_leaving(builder, reach);
}

Inst *phi_builder_value_on_exit(PhiBuilder *builder, const Block *block)
{
    return value_leaving(builder, reaching_at_exit(&builder->reaching, block));
}

void phi_builder_finish(PhiBuilder *builder)
{
    for (uint32_t i = 0; i < builder->phis.count; i++) {
        Inst *phi = builder->phis.items[i];
        for (uint32_t slot = 0; slot < phi->count; slot++)
            edit_set_operand(builder->pass, &phi->operands[slot],
                             phi_builder_value_on_exit(builder, predecessor(phi->block, slot)));
    }
}

Inst *trivial_phi_value(const Inst *phi)
{
    Inst *value = NULL;
    Inst *undefined = NULL;
    for_each_operand(operand, phi) {
        if (operand->def->op == SpvOpUndef)
            undefined = operand->def;
        else if (operand->def != phi && value && operand->def != value)
            return NULL;
        else if (operand->def != phi)
            value = operand->def;
    }
    if (!value)
        return undefined;
    /* An undefined value may as well be the other one, if that exists on every path. */
    bool dominates_phi = !value->block || (value->block != phi->block && dominates(value->block, phi->block));
    if (undefined && !dominates_phi)
        return NULL;
    bool loses_non_uniform =
        find_decoration(phi, SpvDecorationNonUniform) && !find_decoration(value, SpvDecorationNonUniform);
    return loses_non_uniform && !is_constant(value) ? NULL : value;
}

bool remove_trivial_phis(Pass *pass, Function *function)
{
    cfg_analyze(function);
    uint64_t before = pass->rewrites;
    ArenaMark mark = arena_mark(pass->scratch);
    Insts pending = {0};
    for_each_block(block, function) {
        for_each_phi(phi, block)
            vec_push(pass->scratch, pending, phi);
    }
    /* The first round is in block order, so only a use that it has passed needs another look. */
    uint32_t first_round = pending.count;
    for (uint32_t i = 0; i < pending.count; i++) {
        Inst *phi = pending.items[i];
        Inst *value = is_erased(phi) ? NULL : trivial_phi_value(phi);
        if (!value || !pass_step(pass))
            continue;
        for_each_use(use, phi) {
            Inst *user = use->user;
            bool passed = user->op == SpvOpPhi && (i >= first_round || user->block->index <= phi->block->index);
            if (passed && user != phi && user != vec_last(pending))
                vec_push(pass->scratch, pending, user);
        }
        edit_replace(pass, phi, value);
    }
    arena_rewind(pass->scratch, mark);
    return pass->rewrites != before;
}

bool is_image_handle(const Inst *inst)
{
    uint32_t type = inst->type ? inst->type->op : SpvOpNop;
    if (type != SpvOpTypeImage && type != SpvOpTypeSampler && type != SpvOpTypeSampledImage)
        return false;
    if (inst->op == SpvOpLoad)
        return storage_class(arg(inst, 0)) == SpvStorageClassUniformConstant;
    return inst->op == SpvOpSampledImage || inst->op == SpvOpImage || inst->op == SpvOpCopyObject;
}

static Block *block_of_use(const Operand *use)
{
    const Inst *user = use->user;
    return user->op == SpvOpPhi ? predecessor(user->block, operand_index(use)) : user->block;
}

/* Pointers and handles cannot pass through a phi, but what only derives one can be done again. */
static bool must_be_recomputed(const Inst *def)
{
    if (is_access_chain(def) || is_image_handle(def))
        return true;
    if (def->op == SpvOpPhi || !type_is_opaque(def->type))
        return false;
    if (def->op == SpvOpLoad)
        return storage_class(arg(def, 0)) == SpvStorageClassUniformConstant;
    return !(ir_traits(def) & TRAITS_MAY_DO_ANYTHING);
}

static void repair_uses(Pass *pass, PhiBuilder *builder, Inst *def)
{
    bool solved = false;
    for_each_use(use, def) {
        const Block *where = block_of_use(use);
        if (!where || dominates(def->block, where))
            continue;
        if (!gives_value(def)) {
            edit_erase_notes_on(pass, def);
            return;
        }
        if (must_be_recomputed(def)) {
            Inst *position = use->user->op == SpvOpPhi ? terminator(where) : use->user;
            edit_set_operand(pass, use, edit_rematerialize(pass, def, position));
            continue;
        }
        if (!solved) {
            phi_builder_begin(builder, constant_undef(pass->module, def->type));
            reaching_define(&builder->reaching, def->block, def);
            reaching_solve(&builder->reaching);
            solved = true;
        }
        edit_set_operand(pass, use, phi_builder_value_on_exit(builder, where));
    }
    if (solved)
        phi_builder_finish(builder);
}

void repair_dominance(Pass *pass, Function *function)
{
    PhiBuilder builder;
    phi_builder_init(&builder, pass, function);
    /* Backwards, so that the operands of what is recomputed are repaired in their turn. */
    for (uint32_t i = function->blocks.count; i-- > 1;) {
        for_each_inst_reverse(inst, function->blocks.items[i])
            repair_uses(pass, &builder, inst);
        for_each_phi(phi, function->blocks.items[i])
            repair_uses(pass, &builder, phi);
    }
}

void localize_image_handles(Pass *pass, Function *function)
{
    cfg_analyze(function);
    if (!pass->module->has_handles)
        return;
    for (uint32_t i = function->blocks.count - 1; i-- > 0;) {
        for_each_inst_reverse(inst, function->blocks.items[i]) {
            if (!inst->uses || !is_image_handle(inst))
                continue;
            for_each_use(use, inst) {
                if (use->user->block != inst->block && use->user->block && use->user->op != SpvOpPhi)
                    edit_set_operand(pass, use, edit_rematerialize(pass, inst, use->user));
            }
            if (!inst->uses)
                edit_erase(pass, inst);
        }
    }
}
