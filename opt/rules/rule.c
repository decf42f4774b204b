#include "opt/rules/rule.h"

#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"
#include "opt/fold/constant.h"

enum {
    MOST_USES_COUNTED = 16,
};

void look_at(Simplifier *simplifier, Inst *inst)
{
    inst->flags |= INST_QUEUED;
    vec_push(simplifier->pass->scratch, simplifier->pending, inst);
}

void look_again(Simplifier *simplifier, Inst *inst)
{
    if (inst->block && !is_variable(inst) && !(inst->flags & INST_QUEUED))
        look_at(simplifier, inst);
}

bool postpone(Simplifier *simplifier, Inst *inst)
{
    if (simplifier->can_postpone) {
        inst->flags |= INST_QUEUED;
        vec_push(simplifier->pass->scratch, simplifier->sweep, inst);
    }
    return simplifier->can_postpone;
}

void release(Simplifier *simplifier, Inst *value)
{
    if (!value || !value->block)
        return;
    if (!value->uses)
        vec_push(simplifier->pass->scratch, simplifier->unused, value);
    else if (has_one_use(value))
        look_again(simplifier, value->uses->user);
}

static void release_operands(Simplifier *simplifier, const Inst *erased)
{
    for_each_operand(operand, erased)
        release(simplifier, operand->def);
}

static void look_at_users(Simplifier *simplifier, const Inst *inst)
{
    for_each_use(use, inst)
        look_again(simplifier, use->user);
}

Args gather_operands(Simplifier *simplifier, const Inst *inst)
{
    simplifier->args.count = 0;
    for_each_operand(operand, inst)
        vec_push(simplifier->pass->scratch, simplifier->args, operand_as_arg(operand));
    return ARGS_OF(simplifier->args);
}

bool replace_with_folded(Simplifier *simplifier, Inst *inst)
{
    if (!inst->type || inst->op == SpvOpPhi || inst->count <= first_value(inst))
        return false;
    for (uint32_t i = first_value(inst); i < inst->count; i++) {
        if (arg(inst, i) && !(arg(inst, i)->flags & INST_PLAIN))
            return false;
    }
    Inst *constant = fold_constant(simplifier->pass, &simplifier->floats, inst->op, inst->type,
                                   gather_operands(simplifier, inst), inst);
    return constant && replace_with_value(simplifier, inst, constant);
}

void erase_unused(Simplifier *simplifier)
{
    while (simplifier->unused.count) {
        Inst *inst = vec_pop(simplifier->unused);
        /* Folding comes first because a constant outlives its uses, for whoever else asks what this was. */
        if (inst->uses || !can_be_erased(inst) || replace_with_folded(simplifier, inst) || !pass_step(simplifier->pass))
            continue;
        edit_erase(simplifier->pass, inst);
        release_operands(simplifier, inst);
    }
}

static void inherit_arithmetic_mode(Simplifier *simplifier, Inst *to, const Inst *from)
{
    edit_inherit_decoration(simplifier->pass, to, from, SpvDecorationRelaxedPrecision);
    edit_inherit_decoration(simplifier->pass, to, from, SpvDecorationNoContraction);
    edit_inherit_decoration(simplifier->pass, to, from, SpvDecorationFPFastMathMode);
}

Inst *add_helper(Simplifier *simplifier, Inst *old, uint32_t op, Inst *type, Args args)
{
    Inst *helper = edit_insert(simplifier->pass, old, op, type, args);
    inherit_arithmetic_mode(simplifier, helper, old);
    look_at(simplifier, helper);
    return helper;
}

void commit_value(Simplifier *simplifier, Inst *old, Inst *value)
{
    if (old->decorations && !(value->flags & INST_PLAIN) && old->op != SpvOpPhi)
        value = edit_keep_non_uniform(simplifier->pass, old, value, old);
    look_at_users(simplifier, old);
    edit_replace(simplifier->pass, old, value);
    release_operands(simplifier, old);
}

Inst *commit_new(Simplifier *simplifier, Inst *old, uint32_t op, Args args)
{
    look_at_users(simplifier, old);
    Inst *inst = edit_rewrite(simplifier->pass, old, op, args);
    /* A promise not to wrap was made for the old operands. */
    edit_drop_no_wrap(simplifier->pass, inst);
    release_operands(simplifier, old);
    look_at(simplifier, inst);
    return inst;
}

bool replace_with_value(Simplifier *simplifier, Inst *old, Inst *value)
{
    if (!pass_step(simplifier->pass))
        return false;
    commit_value(simplifier, old, value);
    return true;
}

bool replace_with_new(Simplifier *simplifier, Inst *old, uint32_t op, Args args)
{
    if (!pass_step(simplifier->pass))
        return false;
    commit_new(simplifier, old, op, args);
    return true;
}

bool has_plain_meaning(const Inst *inst)
{
    for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next) {
        switch (decoration_kind(decoration)) {
        case SpvDecorationRelaxedPrecision:
        case SpvDecorationNonUniform:
        case SpvDecorationNoContraction:
        case SpvDecorationFPFastMathMode:
        case SpvDecorationNoSignedWrap:
        case SpvDecorationNoUnsignedWrap:
            break;
        default:
            return false;
        }
    }
    return true;
}

bool set_has(const SmallSet *set, const Inst *inst)
{
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i] == inst)
            return true;
    }
    return false;
}

void set_add(SmallSet *set, const Inst *inst)
{
    if (set->count < SMALL_SET_SIZE)
        set->items[set->count++] = inst;
}

void set_add_all(SmallSet *set, const SmallSet *more)
{
    for (uint32_t i = 0; i < more->count; i++)
        set_add(set, more->items[i]);
}

static bool is_used_only_by(const Inst *inst, const SmallSet *users)
{
    uint32_t counted = 0;
    for_each_use(use, inst) {
        if (++counted > MOST_USES_COUNTED || !set_has(users, use->user))
            return false;
    }
    return true;
}

uint32_t find_freed(const Inst *root, const SmallSet *kept, SmallSet *freed)
{
    bool loses_variable = false;
    freed->count = 0;
    set_add(freed, root);
    for (uint32_t i = 0; i < freed->count; i++) {
        for_each_operand(operand, freed->items[i]) {
            const Inst *def = operand->def;
            if (def && def->block && def->op != SpvOpPhi && !set_has(kept, def) && is_used_only_by(def, freed) &&
                !set_has(freed, def) && can_be_erased(def))
                set_add(freed, def);
        }
        loses_variable |= i && holds_variable(freed->items[i]);
    }
    return loses_variable ? 0 : freed->count;
}
