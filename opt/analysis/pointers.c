#include "opt/analysis/pointers.h"

enum {
    MOST_TYPES_SEARCHED = 256,
};

static bool type_holds_decoration(const Inst *type, uint32_t kind)
{
    const Inst *pending[MOST_TYPES_SEARCHED];
    uint32_t count = 0;
    pending[count++] = type;
    for (uint32_t i = 0; i < count; i++) {
        for (type = pending[i]; is_array_type(type);)
            type = arg(type, 0);
        if (type->op != SpvOpTypeStruct)
            continue;
        for (const Inst *decoration = type->decorations; decoration; decoration = decoration->next) {
            if (decoration_kind(decoration) == kind)
                return true;
        }
        for_each_operand(member, type) {
            if (!is_aggregate_type(member->def))
                continue;
            if (count == MOST_TYPES_SEARCHED)
                return true;
            pending[count++] = member->def;
        }
    }
    return false;
}

static bool chain_passes_decoration(const Inst *chain, uint32_t kind)
{
    const Inst *type = pointee_type(arg(chain, 0));
    for (uint32_t i = 1; type && i < chain->count; i++) {
        uint32_t index = 0;
        if (type->op == SpvOpTypeStruct && constant_index(arg(chain, i), &index) &&
            find_member_decoration(type, index, kind))
            return true;
        type = part_type(type, index);
    }
    return false;
}

bool pointer_has_decoration(const Inst *pointer, uint32_t kind)
{
    const Inst *pointee = pointee_type(pointer);
    if (pointee && is_aggregate_type(pointee) && type_holds_decoration(pointee, kind))
        return true;
    for (; !find_decoration(pointer, kind); pointer = arg(pointer, 0)) {
        if (is_access_chain(pointer) && chain_passes_decoration(pointer, kind))
            return true;
        if (!is_access_chain(pointer) && pointer->op != SpvOpCopyObject)
            return false;
    }
    return true;
}

/* A variable pointer does not show the decorations of its variable. */
static bool may_be_volatile(Inst *pointer)
{
    const Inst *root = pointer_root(pointer);
    uint32_t storage = storage_class(root);
    bool hides_variable =
        !is_variable(root) && storage != SpvStorageClassFunction && storage != SpvStorageClassPhysicalStorageBuffer;
    return hides_variable || pointer_has_decoration(pointer, SpvDecorationVolatile);
}

bool is_pinned_access(const Inst *access)
{
    const uint32_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    uint32_t first_mask = access->op == SpvOpLoad ? 1 : 2;
    if (access->count > first_mask) {
        uint32_t mask = literal(access, first_mask);
        uint32_t second_mask = first_mask + 1 + ((mask & SpvMemoryAccessAlignedMask) != 0);
        if (mask & ~harmless || (access->count > second_mask && literal(access, second_mask) & ~harmless))
            return true;
    }
    if (!access->block->function->module->has_volatile)
        return false;
    return may_be_volatile(arg(access, 0)) || (access->op == SpvOpCopyMemory && may_be_volatile(arg(access, 1)));
}

static bool is_volatile_image_read(const Inst *read)
{
    const uint32_t pinning = SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelVisibleMask;
    if (read->count > 2 && literal(read, 2) & pinning)
        return true;
    const Inst *image = arg(read, 0);
    return read->block->function->module->has_volatile && (image->op != SpvOpLoad || is_pinned_access(image));
}

bool has_effect(const Inst *inst)
{
    if (inst->op == SpvOpLoad)
        return is_pinned_access(inst);
    if (inst->op == SpvOpImageRead || inst->op == SpvOpImageSparseRead)
        return is_volatile_image_read(inst);
    return ir_traits(inst) & (TRAIT_WRITES | TRAIT_TERMINATOR);
}

bool is_plain_access(const Operand *use)
{
    const Inst *access = use->user;
    if ((access->op != SpvOpLoad && access->op != SpvOpStore) || operand_index(use) != 0)
        return false;
    const Inst *moved = access->op == SpvOpLoad ? access : arg(access, 1);
    return moved->type == pointee_type(use->def) && !is_pinned_access(access);
}

void collect_pointer_uses(Arena *arena, Inst *pointer, Uses *uses)
{
    for (uint32_t next = uses->count; pointer;) {
        for_each_use(use, pointer)
            vec_push(arena, *uses, use);
        while (next < uses->count && !derives_pointer(uses->items[next]))
            next++;
        pointer = next < uses->count ? uses->items[next++]->user : NULL;
    }
}
