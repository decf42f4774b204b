/* Finds which components of each vector, and which top-level parts of each other composite, are ever read. An insert or
 * shuffle that changes none of those is bypassed, and an operand that supplies none becomes OpUndef.
 *
 * That leaves values wrong in their unread parts, so it is done only where an instruction goes away. Left alone: the
 * length of a vector, and composites of more parts than a mask has bits. */
#include "opt/analysis/componentwise.h"
#include "opt/analysis/pointers.h"
#include "opt/edit/edit.h"

/* One bit for each part. A scalar, or anything else that is not tracked by part, has only the first. */
typedef uint32_t Parts;

enum {
    MOST_PARTS = 30,
    ALL_PARTS = (1 << MOST_PARTS) - 1,
    WAS_PASSED = 1 << MOST_PARTS, /* kept beside the live parts: the backward walk will not come here again */
};

typedef struct Liveness {
    Pass *pass;
    IdNumbers live;
    IdNumbers changed; /* the parts that may no longer have their old values */
    Insts pending;
    Insts builders; /* inserts, shuffles and constructs, last first */
} Liveness;

static uint32_t tracked_parts(const Inst *value)
{
    uint32_t count = part_count(value->type);
    return count <= MOST_PARTS ? count : 0;
}

static Parts all_parts(const Inst *value)
{
    uint32_t count = value->type ? tracked_parts(value) : 0;
    return count ? (1U << count) - 1 : 1;
}

static bool builds_composite(const Inst *inst)
{
    if (inst->op == SpvOpVectorShuffle)
        return tracked_parts(inst) && tracked_parts(arg(inst, 0)) && tracked_parts(arg(inst, 1));
    return (inst->op == SpvOpCompositeInsert || inst->op == SpvOpCompositeConstruct) && tracked_parts(inst);
}

/* Whether the instruction needs of its operands only what its live parts do. */
static bool is_transparent(const Inst *inst)
{
    return inst->op == SpvOpCompositeExtract || inst->op == SpvOpPhi || inst->op == SpvOpCopyObject ||
           builds_composite(inst) || is_componentwise(inst);
}

static Parts read_by_shuffle(const Inst *shuffle, uint32_t side, Parts parts)
{
    uint32_t first = side ? tracked_parts(arg(shuffle, 0)) : 0;
    Parts read = 0;
    for (uint32_t i = 2; i < shuffle->count; i++) {
        uint32_t index = literal(shuffle, i) - first;
        if (parts >> (i - 2) & 1 && index < tracked_parts(arg(shuffle, side)))
            read |= 1U << index;
    }
    return read;
}

static Parts read_by_construct(const Inst *construct, uint32_t index, Parts parts)
{
    if (construct->type->op != SpvOpTypeVector)
        return parts >> index & 1 ? ALL_PARTS : 0;
    for (uint32_t i = 0; i < index; i++)
        parts >>= component_count(arg(construct, i)->type) % (MOST_PARTS + 1);
    return parts;
}

/* The parts of an operand from which `parts` of its transparent user are computed. */
static Parts parts_read(const Operand *operand, Parts parts)
{
    const Inst *user = operand->user;
    uint32_t index = operand_index(operand);
    if (!parts)
        return 0;
    Parts all = all_parts(operand->def);
    switch (user->op) {
    case SpvOpCompositeExtract:
        return tracked_parts(operand->def) ? 1U << literal(user, 1) : all;
    case SpvOpCompositeInsert:
        if (index == 0)
            return parts >> literal(user, 2) & 1 ? all : 0;
        return user->count == 3 ? parts & ~(1U << literal(user, 2)) : parts;
    case SpvOpVectorShuffle:
        return read_by_shuffle(user, index, parts);
    case SpvOpCompositeConstruct:
        return read_by_construct(user, index, parts) & all;
    default:
        return operand->def->type == user->type || all == all_parts(user) ? parts : all;
    }
}

static Parts live_parts(const Liveness *liveness, const Inst *inst)
{
    return number_get(&liveness->live, inst) & ALL_PARTS;
}

static void mark_operands(Liveness *liveness, const Inst *inst)
{
    bool is_selective = is_transparent(inst);
    Parts parts = live_parts(liveness, inst);
    for_each_operand(operand, inst) {
        Inst *def = operand->def;
        if (!def || !def->block)
            continue;
        uint32_t before = number_get(&liveness->live, def);
        uint32_t after = before | (is_selective ? parts_read(operand, parts) : all_parts(def));
        number_set(liveness->pass->scratch, &liveness->live, def, after);
        if (after != before && before & WAS_PASSED)
            vec_push(liveness->pass->scratch, liveness->pending, def);
    }
}

static void pass_backward(Liveness *liveness, Inst *inst)
{
    Arena *scratch = liveness->pass->scratch;
    number_set(scratch, &liveness->live, inst, number_get(&liveness->live, inst) | WAS_PASSED);
    mark_operands(liveness, inst);
    if (builds_composite(inst))
        vec_push(scratch, liveness->builders, inst);
}

static void find_live_parts(Liveness *liveness, Function *function)
{
    cfg_analyze(function);
    for (uint32_t i = function->blocks.count; i-- > 0;) {
        const Block *block = function->blocks.items[i];
        for_each_inst_reverse(inst, block)
            pass_backward(liveness, inst);
        for_each_phi(phi, block)
            pass_backward(liveness, phi);
    }
    while (liveness->pending.count)
        mark_operands(liveness, vec_pop(liveness->pending));
}

static void note_changed_operand(Liveness *liveness, const Operand *operand, Parts changed)
{
    Inst *user = operand->user;
    if (!is_transparent(user))
        return;
    Parts before = number_get(&liveness->changed, user);
    Parts after = before;
    for (Parts part = 1; part <= all_parts(user); part <<= 1)
        after |= parts_read(operand, part) & changed ? part : 0;
    if (after == before)
        return;
    number_set(liveness->pass->scratch, &liveness->changed, user, after);
    edit_narrow(liveness->pass, user);
    vec_push(liveness->pass->scratch, liveness->pending, user);
}

/* Gives an operand a value that differs in the `changed` parts, and narrows all that those flow into. */
static void substitute(Liveness *liveness, Operand *operand, Inst *value, Parts changed)
{
    note_changed_operand(liveness, operand, changed);
    edit_set_operand(liveness->pass, operand, value);
    while (liveness->pending.count) {
        const Inst *inst = vec_pop(liveness->pending);
        for_each_use(use, inst)
            note_changed_operand(liveness, use, number_get(&liveness->changed, inst));
    }
}

/* The parts in which an insert or shuffle may differ from one of its operands. */
static Parts parts_replaced(const Inst *builder, uint32_t side)
{
    if (builder->op == SpvOpCompositeConstruct || arg(builder, side)->type != builder->type)
        return ALL_PARTS;
    if (builder->op == SpvOpCompositeInsert)
        return 1U << literal(builder, 2);
    Parts replaced = 0;
    for (uint32_t i = 0; i < tracked_parts(builder); i++)
        replaced |= literal(builder, 2 + i) == side * tracked_parts(arg(builder, 0)) + i ? 0 : 1U << i;
    return replaced;
}

static bool bypass(Liveness *liveness, Inst *builder, uint32_t side)
{
    Parts replaced = parts_replaced(builder, side);
    if (replaced == ALL_PARTS || replaced & live_parts(liveness, builder) ||
        find_decoration(builder, SpvDecorationNonUniform) || !pass_step(liveness->pass))
        return false;
    for_each_use(use, builder)
        substitute(liveness, use, arg(builder, side), replaced);
    edit_erase_if_unused(liveness->pass, builder);
    return true;
}

static bool goes_with_its_user(const Inst *value, const Inst *user)
{
    if (!value || !value->block || value->op == SpvOpFunctionParameter || has_effect(value))
        return false;
    for_each_use(use, value) {
        if (use->user != user)
            return false;
    }
    return !type_is_opaque(value->type);
}

static bool is_read(const Liveness *liveness, const Inst *value)
{
    for_each_use(use, value) {
        if (parts_read(use, live_parts(liveness, use->user)))
            return true;
    }
    return false;
}

static void drop_unread_operands(Liveness *liveness, Inst *builder)
{
    Pass *pass = liveness->pass;
    for_each_operand(operand, builder) {
        Inst *value = operand->def;
        if (!goes_with_its_user(value, builder) || is_read(liveness, value) || !pass_step(pass))
            continue;
        for_each_use(use, value)
            substitute(liveness, use, constant_undef(pass->module, value->type), ALL_PARTS);
        edit_erase_if_unused(pass, value);
    }
}

static void run(Pass *pass)
{
    Liveness liveness = {.pass = pass};
    numbers_reserve(pass->scratch, &liveness.live, pass->module);
    for_each_defined_function(function, pass->module) {
        liveness.builders.count = 0;
        find_live_parts(&liveness, function);
        /* Users come first, so that an instruction that is erased still has its true operands. */
        for_each(Inst, builder, liveness.builders) {
            if (!is_erased(builder) && !bypass(&liveness, builder, 0) && !bypass(&liveness, builder, 1))
                drop_unread_operands(&liveness, builder);
        }
    }
}

const PassInfo pass_dead_components = {
    .name = "dead-components",
    .summary = "Remove the work that goes only into unread components of vectors and composites",
    .run = run,
};
