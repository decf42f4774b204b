#include "opt/transforms/memory_operands.h"

#include "opt/edit/edit.h"

/* Where a mask and its arguments stand among an instruction's operands. */
typedef struct MaskPlace {
    uint32_t at;
    uint32_t scope_at; /* where a scope would go */
    uint32_t end;
} MaskPlace;

bool has_memory_model(const Module *module, uint32_t model)
{
    for_each(Inst, mode, module->modes) {
        if (mode->op == SpvOpMemoryModel)
            return literal(mode, 1) == model;
    }
    return false;
}

static uint32_t mask_at(const Inst *access, uint32_t at)
{
    return at < access->count ? literal(access, at) : 0;
}

static uint32_t count_bits(uint32_t mask)
{
    uint32_t count = 0;
    for (; mask; mask &= mask - 1)
        count++;
    return count;
}

static MaskPlace place_of_memory_operands(const Inst *access, uint32_t at)
{
    const uint32_t without_argument =
        SpvMemoryAccessVolatileMask | SpvMemoryAccessNontemporalMask | SpvMemoryAccessNonPrivatePointerMask;
    uint32_t mask = mask_at(access, at) & ~without_argument;
    return (MaskPlace){at, at + 1 + count_bits(mask & SpvMemoryAccessAlignedMask), at + 1 + count_bits(mask)};
}

static void append_mask(Pass *pass, ArgVec *args, const Inst *access, MaskPlace place, AddedOperands added)
{
    if (!added.bits && place.at >= access->count)
        return;
    vec_push(pass->scratch, *args, LITERAL(mask_at(access, place.at) | added.bits | added.scope_bit));
    args_append(pass->scratch, args, access, place.at + 1, place.scope_at);
    /* A front end that means the module to be upgraded may have given a scope already. */
    if (added.scope_bit & ~mask_at(access, place.at))
        vec_push(pass->scratch, *args, ID(added.scope));
    args_append(pass->scratch, args, access, place.scope_at, place.end);
}

static void add_operands(Pass *pass, Inst *access, MaskPlace place, AddedOperands added)
{
    if (!((added.bits | added.scope_bit) & ~mask_at(access, place.at)))
        return;
    ArgVec args = {0};
    args_append(pass->scratch, &args, access, 0, place.at);
    append_mask(pass, &args, access, place, added);
    args_append(pass->scratch, &args, access, place.end, access->count);
    edit_rewrite(pass, access, access->op, ARGS_OF(args));
}

void add_memory_operands(Pass *pass, Inst *access, uint32_t at, AddedOperands added)
{
    add_operands(pass, access, place_of_memory_operands(access, at), added);
}

void add_image_operands(Pass *pass, Inst *access, uint32_t at, AddedOperands added)
{
    /* Each of the lower bits has one argument, but Grad has two. */
    uint32_t lower = mask_at(access, at) & (SpvImageOperandsMakeTexelAvailableMask - 1);
    uint32_t scope_at = at + 1 + count_bits(lower) + count_bits(lower & SpvImageOperandsGradMask);
    add_operands(pass, access, (MaskPlace){at, scope_at, scope_at}, added);
}

void add_copy_operands(Pass *pass, Inst *copy, AddedOperands to_target, AddedOperands to_source)
{
    Inst *type = pointee_type(arg(copy, 1)) ? pointee_type(arg(copy, 1)) : pointee_type(arg(copy, 0));
    /* One mask serves both pointers. Of two, the first is the target's. */
    MaskPlace first = place_of_memory_operands(copy, 2);
    MaskPlace second = first.end < copy->count ? place_of_memory_operands(copy, first.end) : first;
    ArgVec load = {0};
    vec_push(pass->scratch, load, ID(arg(copy, 1)));
    append_mask(pass, &load, copy, second, to_source);
    Inst *value = edit_insert(pass, copy, SpvOpLoad, type, ARGS_OF(load));
    ArgVec store = {0};
    vec_push(pass->scratch, store, ID(arg(copy, 0)));
    vec_push(pass->scratch, store, ID(value));
    append_mask(pass, &store, copy, first, to_target);
    edit_rewrite(pass, copy, SpvOpStore, ARGS_OF(store));
}
