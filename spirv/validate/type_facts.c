/* What each type holds, and its size, from the facts of the types that it is made of. */
#include "spirv/validate/validator.h"

#include <assert.h>

static uint32_t saturate(uint64_t number)
{
    return number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static Member *gather_members(const Validator *v, const Inst *type)
{
    Member *members = NEW_ARRAY(v->scratch, Member, type->count);
    for (const Inst *decoration = type->decorations; decoration; decoration = decoration->next) {
        if (!decorates_member(decoration))
            continue;
        Member *member = &members[literal(decoration, 0)];
        const Inst **slot;
        switch (decoration_kind(decoration)) {
        case SpvDecorationOffset:
            slot = &member->offset;
            break;
        case SpvDecorationMatrixStride:
            slot = &member->matrix_stride;
            break;
        case SpvDecorationRowMajor:
        case SpvDecorationColMajor:
            slot = &member->majorness;
            break;
        case SpvDecorationBuiltIn:
            slot = &member->built_in;
            break;
        case SpvDecorationLocation:
            slot = &member->location;
            break;
        case SpvDecorationComponent:
            slot = &member->component;
            break;
        default:
            continue;
        }
        REQUIRE(v, decoration, !*slot, "conflicting-decorations", "member %u already has another %s",
                literal(decoration, 0), operand_name(SpvOpDecorate, 1, decoration_kind(*slot)));
        *slot = decoration;
    }
    return members;
}

static uint64_t member_size(const Validator *v, const Inst *type, const Member *member)
{
    if (type->op != SpvOpTypeMatrix || !member->matrix_stride || !member->majorness)
        return type_facts(v, type)->size;
    uint64_t stride = decoration_value(member->matrix_stride);
    uint32_t rows = component_count(arg(type, 0));
    uint64_t scalar = type_facts(v, type)->alignment;
    if (decoration_kind(member->majorness) == SpvDecorationRowMajor)
        return (rows - 1) * stride + part_count(type) * scalar;
    return (part_count(type) - 1) * stride + rows * scalar;
}

static void place_members(const Validator *v, const Inst *type, TypeFacts *facts)
{
    uint64_t *by_offset = NEW_ARRAY(v->scratch, uint64_t, type->count);
    bool sorted = true;
    for (uint32_t i = 0; i < type->count; i++) {
        assert(facts->members[i].offset);
        by_offset[i] = (uint64_t)decoration_value(facts->members[i].offset) << 32 | i;
        sorted &= !i || by_offset[i - 1] < by_offset[i];
    }
    if (!sorted)
        sort_keys(v->scratch, by_offset, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &facts->members[(uint32_t)by_offset[i]];
        const Inst *part = arg(type, (uint32_t)by_offset[i]);
        uint32_t offset = decoration_value(member->offset);
        uint32_t alignment = type_facts(v, part)->alignment;
        if (offset < facts->size || offset % alignment)
            facts->misplaced = member->offset;
        else if (member->matrix_stride && without_arrays(v, part)->op == SpvOpTypeMatrix &&
                 decoration_value(member->matrix_stride) % alignment)
            facts->misplaced = member->matrix_stride;
        facts->size = saturate(offset + member_size(v, part, member));
    }
}

static void gather_struct(const Validator *v, const Inst *type, TypeFacts *facts)
{
    facts->members = gather_members(v, type);
    facts->locations = 0;
    if (find_decoration(type, SpvDecorationBlock) || find_decoration(type, SpvDecorationBufferBlock))
        facts->holds |= HOLDS_BLOCK;
    for (uint32_t i = 0; i < type->count; i++) {
        const Member *member = &facts->members[i];
        const TypeFacts *part = type_facts(v, arg(type, i));
        facts->holds |=
            part->holds | (member->built_in ? HOLDS_BUILT_IN : 0) | (member->offset ? 0 : HOLDS_UNPLACED_MEMBER);
        if (without_arrays(v, arg(type, i))->op == SpvOpTypeMatrix && (!member->matrix_stride || !member->majorness))
            facts->holds |= HOLDS_UNSTRIDED_MATRIX;
        if (part->alignment > facts->alignment)
            facts->alignment = part->alignment;
        if (part->misplaced)
            facts->misplaced = part->misplaced;
        facts->locations = saturate((uint64_t)facts->locations + part->locations);
    }
    if (v->vulkan && !(facts->holds & HOLDS_UNPLACED_MEMBER))
        place_members(v, type, facts);
}

static void gather_array(const Validator *v, const Inst *type, TypeFacts *facts)
{
    const TypeFacts *element = type_facts(v, arg(type, 0));
    const Inst *stride = find_decoration(type, SpvDecorationArrayStride);
    uint32_t length = part_count(type);
    *facts = *element;
    facts->members = NULL;
    facts->innermost = without_arrays(v, arg(type, 0));
    facts->holds |=
        (type->op == SpvOpTypeRuntimeArray ? HOLDS_RUNTIME_ARRAY : 0) | (stride ? 0 : HOLDS_UNSTRIDED_ARRAY);
    facts->locations = saturate((uint64_t)element->locations * (length ? length : 1));
    facts->size = stride && length ? saturate((uint64_t)(length - 1) * decoration_value(stride) + element->size) : 0;
    if (stride && (decoration_value(stride) % element->alignment || decoration_value(stride) < element->size))
        facts->misplaced = stride;
}

void gather_type_facts(Validator *v, const Inst *type)
{
    TypeFacts *facts = NEW(v->scratch, TypeFacts);
    facts->alignment = facts->locations = 1;
    switch (type->op) {
    case SpvOpTypeBool:
        facts->holds = HOLDS_BOOL;
        break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        facts->size = facts->alignment = (scalar_width(type) - 1) / 8 + 1;
        if ((scalar_width(type) == 8 || scalar_width(type) == 16) && (type->op == SpvOpTypeInt || type->count == 1) &&
            declares(v, SpvCapabilityShader) && !declares(v, width_capability(type))) {
            facts->holds = HOLDS_STORAGE_ONLY;
            v->has_storage_only_types = true;
        }
        break;
    case SpvOpTypeVector:
        *facts = *type_facts(v, arg(type, 0));
        facts->size *= component_count(type);
        facts->locations = facts->size > 16 ? 2 : 1;
        break;
    case SpvOpTypeMatrix:
        *facts = *type_facts(v, arg(type, 0));
        facts->size = 0; /* it depends on the member's decorations */
        facts->locations *= part_count(type);
        break;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        gather_array(v, type, facts);
        break;
    case SpvOpTypeStruct:
        gather_struct(v, type, facts);
        break;
    case SpvOpTypePointer:
        if (literal(type, 0) == SpvStorageClassPhysicalStorageBuffer)
            facts->size = facts->alignment = 8;
        if (!(type->flags & INST_FORWARD) &&
            type_facts(v, arg(type, 1))->holds & (HOLDS_STORAGE_ONLY | HOLDS_POINTER_TO_STORAGE_ONLY))
            facts->holds = HOLDS_POINTER_TO_STORAGE_ONLY;
        break;
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
        facts->holds = HOLDS_HANDLE | HOLDS_IMAGE_OR_SAMPLER;
        break;
    default:
        facts->holds = is_handle_type(type) ? HOLDS_HANDLE : 0;
    }
    v->facts[type->id] = facts;
}
