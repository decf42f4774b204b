#include "opt/transforms/repeat_access.h"

#include "opt/analysis/pointers.h"
#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"
#include "opt/transforms/phis.h"

enum {
    DEEPEST_DERIVATION = 16,
    MOST_ROUNDS = 8,
    MOST_ACCESSES = 1 << 18, /* that are looked at in one function, after the first round */
};

/* A copy of `inst` before `position`, with `to` wherever it derived from `from`. */
// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_DERIVATION bounds it
static Inst *repeat_with(Pass *pass, const Inst *inst, const Inst *from, Inst *to, Inst *position, uint32_t depth)
{
    Inst *copy = edit_rematerialize(pass, inst, position);
    for_each_operand(operand, copy) {
        if (operand->def == from)
            edit_set_operand(pass, operand, to);
        else if (operand->def && derives_resource(pass->module, operand->def) && depth < DEEPEST_DERIVATION)
            edit_set_operand(pass, operand, repeat_with(pass, operand->def, from, to, copy, depth + 1));
    }
    return copy;
}

static uint32_t number_of(const Alternatives *alternatives, uint32_t arm)
{
    return alternatives->numbers ? alternatives->numbers[arm] : arm;
}

static Inst *access_one(Pass *pass, Inst *access, const Alternatives *alternatives, uint32_t arm, Inst *position)
{
    Inst *resource = alternatives->make(alternatives->context, number_of(alternatives, arm), position);
    return repeat_with(pass, access, alternatives->chosen, resource, position, 0);
}

/* Puts a switch with empty arms before `access`, and returns its header. */
static Block *add_switch(Pass *pass, Inst *access, const Alternatives *alternatives)
{
    if (is_loop_header(access->block))
        edit_split_block(pass, access);
    Block *header = access->block;
    Block *merge = edit_split_block(pass, access);
    ArgVec cases = {0};
    vec_push(pass->scratch, cases, ID(alternatives->selector));
    for (uint32_t arm = 1; arm < alternatives->count; arm++) {
        vec_push(pass->scratch, cases, LITERAL(number_of(alternatives, arm)));
        if (scalar_width(alternatives->selector->type) > 32)
            vec_push(pass->scratch, cases, LITERAL(0));
    }
    edit_terminate(pass, header, NULL, SpvOpSwitch, ARGS_OF(cases));
    edit_make_selection(pass, header, merge);
    for (uint32_t number = 0; number < alternatives->count; number++) {
        Block *arm = edit_add_arm(pass, header);
        edit_connect(pass, arm, merge);
    }
    return header;
}

/* No pass takes a phi of aggregates apart, so those that hold a resource meet in a variable. */
static Inst *join_results(Pass *pass, Inst *access, const Block *header, Inst *const *results)
{
    if (is_aggregate_type(access->type) && holds_resource(pass->module, access->type)) {
        Inst *type = type_pointer(pass->module, SpvStorageClassFunction, access->type);
        Inst *variable = edit_add_variable(pass, header->function, type, NULL);
        for (uint32_t i = 0; i < header->succs.count; i++)
            edit_insert(pass, terminator(successor(header, i)), SpvOpStore, NULL, ARGS(ID(variable), ID(results[i])));
        return edit_insert(pass, access, SpvOpLoad, access->type, ARGS(ID(variable)));
    }
    Inst *phi = edit_add_phi(pass, access->block, access->type);
    edit_inherit_decoration(pass, phi, access, SpvDecorationRelaxedPrecision);
    for_each_operand(operand, phi)
        edit_set_operand(pass, operand, results[operand_index(operand)]);
    return phi;
}

void repeat_access(Pass *pass, Inst *access, const Alternatives *alternatives)
{
    /* A derivative needs its whole quad, whose invocations may choose differently. Such a sample is taken from every
     * alternative before they part. */
    bool before_parting =
        alternatives->count == 1 ||
        (alternatives->samples_all && (ir_traits(access) & TRAITS_MAY_DO_ANYTHING) == TRAIT_CONVERGENT);
    Inst **results = NEW_ARRAY(pass->scratch, Inst *, alternatives->count);
    for (uint32_t i = 0; before_parting && i < alternatives->count; i++)
        results[i] = access_one(pass, access, alternatives, i, access);
    Block *header = alternatives->count > 1 ? add_switch(pass, access, alternatives) : NULL;
    for (uint32_t i = 0; !before_parting && i < alternatives->count; i++)
        results[i] = access_one(pass, access, alternatives, i, terminator(successor(header, i)));

    if (gives_value(access)) {
        edit_replace(pass, access, header ? join_results(pass, access, header, results) : results[0]);
    } else if (access->op == SpvOpStore) {
        edit_erase_redundant_store(pass, access);
    } else {
        edit_erase_notes_on(pass, access);
        edit_erase(pass, access);
    }
}

static bool is_access(const Module *module, const Inst *inst)
{
    if (derives_resource(module, inst) || chooses_resource(module, inst) || ir_traits(inst) & TRAIT_TERMINATOR)
        return false;
    for_each_operand(operand, inst) {
        if (operand->def && operand->def->block && is_resource_type(module, operand->def->type))
            return true;
    }
    return false;
}

static void erase_unused_derivations(Pass *pass, Function *function)
{
    cfg_analyze(function);
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        for_each_inst_reverse(inst, function->blocks.items[i]) {
            if (!inst->uses && derives_resource(pass->module, inst))
                edit_erase(pass, inst);
        }
    }
}

void for_each_access(Pass *pass, Function *function, bool (*mend)(void *context, Inst *access), void *context)
{
    Insts accesses = {0};
    uint32_t round = 0;
    for (bool changed = true; changed && round < MOST_ROUNDS; round += changed) {
        cfg_analyze(function);
        accesses.count = 0;
        for_each_block(block, function) {
            for_each_inst(inst, block) {
                if (is_access(pass->module, inst))
                    vec_push(pass->scratch, accesses, inst);
            }
        }
        /* The last goes first, so that each instruction moves to a new block at most once. */
        changed = false;
        for (uint32_t i = round && accesses.count > MOST_ACCESSES ? 0 : accesses.count; i-- > 0;)
            changed |= !is_erased(accesses.items[i]) && mend(context, accesses.items[i]);
    }
    if (round) {
        erase_unused_derivations(pass, function);
        remove_trivial_phis(pass, function);
        localize_image_handles(pass, function);
    }
}
