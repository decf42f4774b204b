/* Rules for access chains, and for loads of more than is needed. None depends on what memory holds. */
#include "opt/analysis/pointers.h"

#include "opt/edit/edit.h"
#include "opt/rules/rule.h"

enum {
    MOST_USES_CHECKED = 32,
    MOST_INDEXES = 64,
    MOST_NARROW_LOADS = 2, /* each takes a chain and a load, so more would add instructions */
};

static bool drop_empty_chain(Simplifier *simplifier, Inst *chain)
{
    return chain->count == 1 && chain->type == arg(chain, 0)->type &&
           replace_with_value(simplifier, chain, arg(chain, 0));
}

static bool only_starts_chains(const Inst *pointer)
{
    uint32_t checked = 0;
    for (const Operand *use = pointer->uses; use && checked < MOST_USES_CHECKED; use = use->next_use, checked++) {
        if (!is_access_chain(use->user))
            return false;
    }
    return true;
}

static bool combine_chains(Simplifier *simplifier, Inst *outer)
{
    Inst *inner = arg(outer, 0);
    if (!is_access_chain(inner) || inner->count + outer->count > MOST_INDEXES || !has_plain_meaning(inner) ||
        holds_variable(inner) || !only_starts_chains(inner) || !pass_step(simplifier->pass))
        return false;
    gather_operands(simplifier, inner);
    for (uint32_t i = 1; i < outer->count; i++)
        vec_push(simplifier->pass->scratch, simplifier->args, ID(arg(outer, i)));
    uint32_t op = inner->op == outer->op ? outer->op : SpvOpAccessChain;
    Inst *combined = commit_new(simplifier, outer, op, ARGS_OF(simplifier->args));
    edit_inherit_decoration(simplifier->pass, combined, inner, SpvDecorationNonUniform);
    return true;
}

static bool is_external_memory(const Inst *pointer)
{
    uint32_t storage = storage_class(pointer);
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPushConstant || storage == SpvStorageClassInput ||
           storage == SpvStorageClassShaderRecordBufferKHR;
}

static void load_part(Simplifier *simplifier, Inst *load, Inst *extract)
{
    Module *module = simplifier->module;
    Inst *pointer = arg(load, 0);
    gather_operands(simplifier, extract);
    simplifier->args.items[0] = ID(pointer);
    for (uint32_t i = 1; i < extract->count; i++)
        simplifier->args.items[i] = ID(constant_uint(module, literal(extract, i)));
    Inst *type = type_pointer(module, storage_class(pointer), extract->type);
    Inst *chain = add_helper(simplifier, load, SpvOpAccessChain, type, ARGS_OF(simplifier->args));
    Inst *part = add_helper(simplifier, load, SpvOpLoad, extract->type, ARGS(ID(chain)));
    edit_inherit_decoration(simplifier->pass, chain, pointer, SpvDecorationNonUniform);
    edit_inherit_decoration(simplifier->pass, part, load, SpvDecorationNonUniform);
    edit_inherit_decoration(simplifier->pass, part, extract, SpvDecorationNonUniform);
    commit_value(simplifier, extract, part);
}

/* The parts are loaded where the whole was, so stores in between do not matter. */
static bool narrow_load(Simplifier *simplifier, Inst *extract)
{
    Inst *load = arg(extract, 0);
    if (load->op != SpvOpLoad || !is_aggregate_type(load->type) || load->count > 1 || holds_variable(load) ||
        !has_plain_meaning(load))
        return false;
    Inst *pointer = arg(load, 0);
    if (!is_external_memory(pointer) || !is_plain_access(&load->operands[0]))
        return false;
    uint32_t allowed = is_access_chain(pointer) && has_one_use(pointer) ? MOST_NARROW_LOADS : 1;
    uint32_t count = 0;
    for_each_use(use, load) {
        if (use->user->op != SpvOpCompositeExtract || ++count > allowed)
            return false;
    }
    if (!pass_step(simplifier->pass))
        return false;
    for_each_use(use, load)
        load_part(simplifier, load, use->user);
    return true;
}

const Rule memory_rules[] = {
    REWRITE(SpvOpAccessChain, drop_empty_chain),         REWRITE(SpvOpAccessChain, combine_chains),
    REWRITE(SpvOpInBoundsAccessChain, drop_empty_chain), REWRITE(SpvOpInBoundsAccessChain, combine_chains),
    REWRITE(SpvOpCompositeExtract, narrow_load),         {0},
};
