#include "opt/transforms/settle_types.h"

#include "opt/analysis/resources.h"
#include "opt/edit/edit.h"

enum {
    DEEPEST_TYPE = 64,
    MOST_PARTS_CONVERTED = 1 << 15, /* for one value */
    IMAGE_FORMAT = 6,               /* the operand of OpTypeImage */
};

typedef struct Conversion {
    Pass *pass;
    Inst *position;
    uint32_t parts;
} Conversion;

static _Noreturn void reject_types(const Pass *pass, const Inst *inst)
{
    pass_refuse(pass, inst, "this %s mixes two types that differ in more than layout", opcode_name(inst->op));
}

static Inst *without_casts(const Module *module, Inst *value)
{
    while (casts_resource(module, value))
        value = arg(value, 0);
    return value;
}

static Inst *splat(Pass *pass, Inst *type, uint32_t number)
{
    Inst *scalar = constant_scalar(pass->module, component_type(type), number);
    ArgVec parts = {0};
    while (parts.count < part_count(type))
        vec_push(pass->scratch, parts, ID(scalar));
    return parts.count ? intern(pass->module, SpvOpConstantComposite, type, ARGS_OF(parts)) : scalar;
}

/* A bool has no layout, so a buffer holds an integer in its place. DXC also mixes up signedness. */
static Inst *convert_number(const Conversion *conversion, Inst *value, Inst *type)
{
    Pass *pass = conversion->pass;
    uint32_t from = component_type(value->type)->op;
    uint32_t to = component_type(type)->op;
    if (component_count(value->type) == component_count(type) && from == SpvOpTypeInt && to == SpvOpTypeBool)
        return edit_insert(pass, conversion->position, SpvOpINotEqual, type,
                           ARGS(ID(value), ID(splat(pass, value->type, 0))));
    if (component_count(value->type) == component_count(type) && from == SpvOpTypeBool && to == SpvOpTypeInt)
        return edit_insert(pass, conversion->position, SpvOpSelect, type,
                           ARGS(ID(value), ID(splat(pass, type, 1)), ID(splat(pass, type, 0))));
    if (component_count(value->type) == component_count(type) && from == SpvOpTypeInt && to == SpvOpTypeInt &&
        scalar_width(component_type(value->type)) == scalar_width(component_type(type)))
        return edit_insert(pass, conversion->position, SpvOpBitcast, type, ARGS(ID(value)));
    reject_types(pass, conversion->position);
}

// NOLINTNEXTLINE(misc-no-recursion): DEEPEST_TYPE bounds it
static Inst *convert_part(Conversion *conversion, Inst *value, Inst *type, uint32_t depth)
{
    Pass *pass = conversion->pass;
    Module *module = pass->module;
    if (value->type == type)
        return value;
    if (value->type->op == type->op && is_resource_type(module, type))
        return edit_insert(pass, conversion->position, SpvOpBitcast, type, ARGS(ID(value)));
    if (!is_aggregate_type(type))
        return convert_number(conversion, value, type);
    if (module->version >= SPIRV_VERSION(1, 4) && types_match_logically(value->type, type))
        return edit_insert(pass, conversion->position, SpvOpCopyLogical, type, ARGS(ID(value)));
    uint32_t count = part_count(type);
    if (value->type->op != type->op || part_count(value->type) != count || (!count && type->op == SpvOpTypeArray) ||
        depth == DEEPEST_TYPE || count > MOST_PARTS_CONVERTED - conversion->parts)
        reject_types(pass, conversion->position);
    conversion->parts += count;
    Arg *parts = NEW_ARRAY(pass->scratch, Arg, count);
    for (uint32_t i = 0; i < count; i++) {
        Inst *part = edit_insert(pass, conversion->position, SpvOpCompositeExtract, part_type(value->type, i),
                                 ARGS(ID(value), LITERAL(i)));
        parts[i] = ID(convert_part(conversion, part, part_type(type, i), depth + 1));
    }
    return edit_insert(pass, conversion->position, SpvOpCompositeConstruct, type, (Args){parts, count});
}

static Inst *convert(Pass *pass, Inst *value, Inst *type, Inst *position)
{
    return convert_part(&(Conversion){pass, position, 0}, value, type, 0);
}

/* The type that the indexes of `inst` lead to, from its operand `first` on. NULL if the way leads through a type whose
 * parts are not known here. */
static Inst *type_at_indexes(const Pass *pass, const Inst *inst, Inst *type, uint32_t first)
{
    for (uint32_t i = first; type && i < inst->count; i++) {
        uint32_t index = arg(inst, i) ? 0 : literal(inst, i);
        if (type->op > SpvOpTypePipe)
            return NULL;
        if ((arg(inst, i) && !constant_index(arg(inst, i), &index) && type->op == SpvOpTypeStruct) ||
            !part_type(type, index))
            reject_types(pass, inst);
        type = part_type(type, index);
    }
    return type;
}

static bool differ_in_format(const Inst *a, const Inst *b)
{
    return a->op == SpvOpTypeImage && b->op == SpvOpTypeImage && literal(a, IMAGE_FORMAT) != literal(b, IMAGE_FORMAT);
}

/* NULL where the instruction's own type decides. */
static Inst *type_from_operands(Pass *pass, const Inst *inst)
{
    Inst *from = inst->count && arg(inst, 0) ? arg(inst, 0)->type : NULL;
    Inst *pointee;
    if (!from)
        return NULL;
    switch (inst->op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        pointee = type_at_indexes(pass, inst, pointee_type(arg(inst, 0)), 1);
        return type_pointer(pass->module, literal(from, 0), pointee ? pointee : pointee_type(inst));
    case SpvOpLoad:
        return pointee_type(arg(inst, 0));
    case SpvOpCopyObject:
        return from;
    case SpvOpCompositeExtract:
        return type_at_indexes(pass, inst, from, 1);
    case SpvOpSampledImage:
        return inst->type->op == SpvOpTypeSampledImage && differ_in_format(from, arg(inst->type, 0))
                   ? intern(pass->module, SpvOpTypeSampledImage, NULL, ARGS(ID(from)))
                   : NULL;
    case SpvOpImage:
        return from->op == SpvOpTypeSampledImage && differ_in_format(arg(from, 0), inst->type) ? arg(from, 0) : NULL;
    default:
        return NULL;
    }
}

/* NULL where the user takes the operand as it comes. */
static Inst *expected_type(const Pass *pass, const Inst *user, uint32_t index)
{
    Inst *parameter;
    switch (user->op) {
    case SpvOpStore:
        return index == 1 ? pointee_type(arg(user, 0)) : NULL;
    case SpvOpCompositeConstruct:
        return is_aggregate_type(user->type) ? part_type(user->type, index) : NULL;
    case SpvOpCompositeInsert:
        return index == 0 ? type_at_indexes(pass, user, user->type, 2) : user->type;
    case SpvOpSelect:
        return index > 0 ? user->type : NULL;
    case SpvOpPhi:
        return user->type;
    case SpvOpReturnValue:
        return user->block->function->def.type;
    case SpvOpFunctionCall:
        parameter = index > 0 ? arg(arg(arg(user, 0), 1), index) : NULL;
        return parameter && !is_pointer_type(parameter) ? parameter : NULL;
    default:
        return NULL;
    }
}

static bool settle_operands(Pass *pass, Inst *user)
{
    bool changed = false;
    for_each_operand(operand, user) {
        Inst *old = operand->def;
        uint32_t index = operand_index(operand);
        Inst *expected = old ? expected_type(pass, user, index) : NULL;
        if (!old || (expected ? expected == old->type : !casts_resource(pass->module, old)))
            continue;
        Inst *value = without_casts(pass->module, old);
        Inst *position = user->op == SpvOpPhi ? terminator(predecessor(user->block, index)) : user;
        edit_set_operand(pass, operand, expected ? convert(pass, value, expected, position) : value);
        edit_erase_if_unused(pass, old);
        changed = true;
    }
    return changed;
}

static bool settle_result(Pass *pass, Inst *inst)
{
    Inst *old = inst->type;
    if (inst->op == SpvOpCopyLogical &&
        (arg(inst, 0)->type == old || types_differ_logically(arg(inst, 0)->type, old))) {
        edit_replace(pass, inst, convert(pass, arg(inst, 0), old, inst));
        return true;
    }
    Inst *type = type_from_operands(pass, inst);
    if (!type || type == old)
        return false;
    if (is_aggregate_type(old) || type_is_opaque(old) || is_pointer_type(old)) {
        if (type->op != old->op)
            reject_types(pass, inst);
        edit_retype(pass, inst, type);
    } else {
        /* The users of a number say nothing of its type, so it is converted at once. */
        Inst *stored = edit_rematerialize(pass, inst, inst);
        edit_retype(pass, stored, type);
        edit_replace(pass, inst, convert(pass, stored, old, inst));
    }
    return true;
}

/* DXC may put a buffer's address where its struct has the buffer, only to take it out again. */
static bool bypass_construct(Pass *pass, Inst *construct)
{
    bool has_address = false;
    for (uint32_t i = 0; i < construct->count; i++)
        has_address |= is_pointer_type(arg(construct, i)->type) && is_aggregate_type(part_type(construct->type, i));
    if (!has_address)
        return false;
    for_each_use(use, construct) {
        Inst *extract = use->user;
        if (extract->op != SpvOpCompositeExtract || extract->count != 2)
            continue;
        Inst *part = arg(construct, literal(extract, 1));
        if (part->type == extract->type || (is_pointer_type(part->type) && is_aggregate_type(extract->type)))
            edit_replace(pass, extract, part);
    }
    return true;
}

bool settle_types(Pass *pass, Function *function)
{
    bool changed = false;
    cfg_analyze(function);
    for_each_block(block, function) {
        for (Inst *inst = block->body.first, *next; inst; inst = next) {
            bool is_struct = inst->op == SpvOpCompositeConstruct && inst->type->op == SpvOpTypeStruct;
            bool is_bypassed = is_struct && bypass_construct(pass, inst);
            next = inst->next;
            changed |= is_bypassed;
            if (is_bypassed && !inst->uses) {
                edit_erase(pass, inst);
                continue;
            }
            changed |= settle_operands(pass, inst);
            changed |= inst->type && settle_result(pass, inst);
        }
    }
    for_each_block(block, function) {
        for_each_phi(phi, block)
            changed |= settle_operands(pass, phi);
    }
    return changed;
}
