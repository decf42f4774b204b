#include "opt/analysis/qualifiers.h"

#include "opt/analysis/pointers.h"

/* A pointer has two sets of bits: those of its memory, and above them those of the images or pointers stored there. */
enum {
    OWN = QUALIFIER_COHERENT | QUALIFIER_VOLATILE,
    HELD_SHIFT = 2,
    HELD = OWN << HELD_SHIFT,
};

static void mark(Qualifiers *qualifiers, Inst *value, uint32_t bits)
{
    uint32_t known = number_get(&qualifiers->known, value);
    if (!(bits & ~known))
        return;
    number_set(qualifiers->arena, &qualifiers->known, value, known | bits);
    vec_push(qualifiers->arena, qualifiers->pending, value);
}

static bool leads_to_memory(const Inst *value)
{
    return value->type && value->type->op != SpvOpTypeVoid &&
           (is_pointer_type(value->type) || type_is_opaque(value->type));
}

static void mark_parameter(Qualifiers *qualifiers, const Operand *argument, uint32_t bits)
{
    Inst *parameter = as_function(arg(argument->user, 0))->parameters.first;
    for (uint32_t i = 1; i < operand_index(argument); i++)
        parameter = parameter->next;
    mark(qualifiers, parameter, bits);
}

static void mark_results(Qualifiers *qualifiers, Function *function, uint32_t bits)
{
    for_each_use(use, &function->def) {
        if (use->user->op == SpvOpFunctionCall)
            mark(qualifiers, use->user, bits);
    }
}

/* What a function stores through a parameter is then in its callers' variables. */
static void mark_arguments(Qualifiers *qualifiers, const Inst *parameter, uint32_t bits)
{
    uint32_t index = 1;
    for (const Inst *earlier = parameter->prev; earlier; earlier = earlier->prev)
        index++;
    for_each_use(use, &parameter->block->function->def) {
        Inst *root = use->user->op == SpvOpFunctionCall ? pointer_root(arg(use->user, index)) : NULL;
        if (root && storage_class(root) == SpvStorageClassFunction)
            mark(qualifiers, root, bits);
    }
}

static void follow_use(Qualifiers *qualifiers, const Operand *use, uint32_t bits)
{
    Inst *user = use->user;
    switch (user->op) {
    case SpvOpFunctionCall:
        mark_parameter(qualifiers, use, bits);
        break;
    case SpvOpReturnValue:
        mark_results(qualifiers, user->block->function, bits);
        break;
    case SpvOpStore:
    case SpvOpCopyMemory:
        if (operand_index(use) == 1)
            mark(qualifiers, pointer_root(arg(user, 0)),
                 user->op == SpvOpStore ? (bits & OWN) << HELD_SHIFT : bits & HELD);
        break;
    case SpvOpLoad:
    case SpvOpImageTexelPointer:
        if (leads_to_memory(user))
            mark(qualifiers, user, bits >> HELD_SHIFT);
        break;
    default:
        if (user->block && leads_to_memory(user))
            mark(qualifiers, user, bits);
    }
}

void qualifiers_add(Qualifiers *qualifiers, Inst *value, uint32_t bits)
{
    /* On an image variable, a qualifier is about the texels. */
    const Inst *element = innermost_type(value->type);
    bool holds_image =
        is_pointer_type(value->type) && (element->op == SpvOpTypeImage || element->op == SpvOpTypeSampledImage);
    mark(qualifiers, value, holds_image ? bits << HELD_SHIFT : bits);
    while (qualifiers->pending.count) {
        value = vec_pop(qualifiers->pending);
        bits = number_get(&qualifiers->known, value);
        if (value->op == SpvOpFunctionParameter && value->uses && is_pointer_type(value->type) && bits & HELD)
            mark_arguments(qualifiers, value, bits & HELD);
        for_each_use(use, value)
            follow_use(qualifiers, use, bits);
    }
}

static uint32_t bit_for(uint32_t decoration)
{
    if (decoration == SpvDecorationCoherent)
        return QUALIFIER_COHERENT;
    return decoration == SpvDecorationVolatile ? QUALIFIER_VOLATILE : 0;
}

static uint32_t bits_of_members_passed(const Inst *chain)
{
    uint32_t bits = 0;
    const Inst *type = pointee_type(arg(chain, 0));
    for (uint32_t i = 1; type && i < chain->count; i++) {
        uint32_t index = 0;
        if (type->op == SpvOpTypeStruct && constant_index(arg(chain, i), &index)) {
            bits |= find_member_decoration(type, index, SpvDecorationCoherent) ? QUALIFIER_COHERENT : 0;
            bits |= find_member_decoration(type, index, SpvDecorationVolatile) ? QUALIFIER_VOLATILE : 0;
        }
        type = part_type(type, index);
    }
    return bits;
}

static void add_declared_in(Qualifiers *qualifiers, InstList list)
{
    for_each_in_list(inst, list) {
        uint32_t bits = is_access_chain(inst) ? bits_of_members_passed(inst) : 0;
        for (const Inst *decoration = inst->decorations; decoration; decoration = decoration->next)
            bits |= bit_for(decoration_kind(decoration));
        if (bits && inst->type)
            qualifiers_add(qualifiers, inst, bits);
    }
}

void qualifiers_add_declared(Qualifiers *qualifiers, Module *module)
{
    if (!module->has_coherent && !module->has_volatile)
        return;
    add_declared_in(qualifiers, module->globals);
    for_each_defined_function(function, module) {
        add_declared_in(qualifiers, function->parameters);
        add_declared_in(qualifiers, function->variables);
        for_each_block(block, function)
            add_declared_in(qualifiers, block->body);
    }
}

uint32_t qualifiers_of(const Qualifiers *qualifiers, const Inst *value)
{
    return number_get(&qualifiers->known, value) & OWN;
}
