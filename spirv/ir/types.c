#include "spirv/ir/types.h"

/* Types nest as deep as the input likes. Past this depth the questions below give their cautious answer. */
enum {
    DEEPEST_TYPE = 64,
    MOST_TYPE_VISITS = 4096,
};

static bool operand_equals(const Operand *operand, Arg value)
{
    return operand->def == value.def && (value.def || operand->literal == value.literal);
}

bool same_operands(const Inst *a, const Inst *b)
{
    if (a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!operand_equals(&a->operands[i], operand_as_arg(&b->operands[i])))
            return false;
    }
    return true;
}

static inline bool matches(const Inst *inst, uint32_t op, const Inst *type, Args args)
{
    if (inst->op != op || inst->type != type || inst->count != args.count)
        return false;
    for (uint32_t i = 0; i < args.count; i++) {
        if (!operand_equals(&inst->operands[i], args.items[i]))
            return false;
    }
    return true;
}

static bool is_plain(uint32_t op, Args args)
{
    if (op == SpvOpConstantComposite) {
        for (uint32_t i = 0; i < args.count; i++) {
            if (!(args.items[i].def->flags & INST_PLAIN))
                return false;
        }
        return true;
    }
    return op == SpvOpConstant || op == SpvOpConstantTrue || op == SpvOpConstantFalse || op == SpvOpConstantNull ||
           op == SpvOpUndef;
}

static inline Inst *find_or_make(Module *module, uint32_t op, Inst *type, Args args)
{
    uint32_t hash = hash_mix(op, type ? type->id << 12 : 0);
    for (uint32_t i = 0; i < args.count; i++)
        hash = hash_mix(hash, args.items[i].def ? args.items[i].def->id : args.items[i].literal);
    Probe probe = table_probe(hash);
    for (uint32_t id; (id = table_next(&module->interned, &probe));) {
        if (matches(module->insts.items[id], op, type, args))
            return module->insts.items[id];
    }
    Inst *inst = ir_make(module, op, type, args);
    inst->flags = INST_GLOBAL | INST_SHARED | (is_plain(op, args) ? INST_PLAIN : 0);
    table_add_at(module->arena, &module->interned, &probe, inst->id);
    return inst;
}

Inst *intern(Module *module, uint32_t op, Inst *type, Args args)
{
    return find_or_make(module, op, type, args);
}

Inst *constant_word(Module *module, Inst *type, uint32_t word)
{
    return find_or_make(module, SpvOpConstant, type, ARGS(LITERAL(word)));
}

Inst *type_void(Module *module)
{
    return intern(module, SpvOpTypeVoid, NULL, NO_ARGS);
}

Inst *type_bool(Module *module)
{
    return intern(module, SpvOpTypeBool, NULL, NO_ARGS);
}

Inst *type_uint(Module *module)
{
    return intern(module, SpvOpTypeInt, NULL, ARGS(LITERAL(32), LITERAL(0)));
}

Inst *type_vector(Module *module, Inst *component, uint32_t count)
{
    return intern(module, SpvOpTypeVector, NULL, ARGS(ID(component), LITERAL(count)));
}

Inst *type_pointer(Module *module, uint32_t storage_class, Inst *pointee)
{
    return intern(module, SpvOpTypePointer, NULL, ARGS(LITERAL(storage_class), ID(pointee)));
}

Inst *type_new_array(Module *module, Inst *element, uint32_t length)
{
    Inst *array = length ? ir_make(module, SpvOpTypeArray, NULL, ARGS(ID(element), ID(constant_uint(module, length))))
                         : ir_make(module, SpvOpTypeRuntimeArray, NULL, ARGS(ID(element)));
    array->flags = INST_GLOBAL | INST_SHARED;
    return array;
}

uint32_t width_capability(const Inst *type)
{
    bool is_float = type->op == SpvOpTypeFloat;
    switch (scalar_width(type)) {
    case 8:
        return SpvCapabilityInt8;
    case 16:
        return is_float ? SpvCapabilityFloat16 : SpvCapabilityInt16;
    case 64:
        return is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64;
    default:
        return SpvCapabilityShader;
    }
}

bool is_storage_only(const Module *module, Inst *type)
{
    type = component_type(type);
    return (type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat) && scalar_width(type) < 32 &&
           !ir_has_capability(module, width_capability(type));
}

Inst *part_type(const Inst *type, uint32_t index)
{
    switch (type->op) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        return arg(type, 0);
    case SpvOpTypeStruct:
        return index < type->count ? arg(type, index) : NULL;
    default:
        return NULL;
    }
}

bool type_is_opaque(const Inst *type)
{
    const Inst *pending[MOST_TYPE_VISITS];
    uint32_t count = 0;
    pending[count++] = type;
    for (uint32_t visited = 0; visited < count; visited++) {
        type = pending[visited];
        while (type->op == SpvOpTypeArray)
            type = arg(type, 0);
        if (type->op == SpvOpTypeStruct) {
            for_each_operand(member, type) {
                if (count == MOST_TYPE_VISITS)
                    return true;
                if (!is_scalar_type(component_type(member->def)))
                    pending[count++] = member->def;
            }
        } else if (is_pointer_type(type)) {
            if (literal(type, 0) != SpvStorageClassPhysicalStorageBuffer)
                return true;
        } else if (!is_scalar_type(type) && type->op != SpvOpTypeVector && type->op != SpvOpTypeMatrix) {
            return true;
        }
    }
    return false;
}

static bool match_within(const Inst *a, const Inst *b, uint32_t depth, uint32_t *visits) // NOLINT(misc-no-recursion)
{
    if (a == b)
        return true;
    *visits += depth == DEEPEST_TYPE ? MOST_TYPE_VISITS : 1;
    if (a->op != b->op || a->count != b->count || *visits > MOST_TYPE_VISITS)
        return false;
    if (a->op == SpvOpTypeArray) {
        bool same_length = arg(a, 1) == arg(b, 1) || (part_count(a) && part_count(a) == part_count(b));
        return same_length && match_within(arg(a, 0), arg(b, 0), depth + 1, visits);
    }
    if (a->op != SpvOpTypeStruct)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (!match_within(arg(a, i), arg(b, i), depth + 1, visits))
            return false;
    }
    return true;
}

bool types_match_logically(const Inst *a, const Inst *b)
{
    uint32_t visits = 0;
    return match_within(a, b, 0, &visits);
}

bool types_differ_logically(const Inst *a, const Inst *b)
{
    uint32_t visits = 0;
    return !match_within(a, b, 0, &visits) && visits <= MOST_TYPE_VISITS;
}

Inst *constant_bool(Module *module, bool value)
{
    return intern(module, value ? SpvOpConstantTrue : SpvOpConstantFalse, type_bool(module), NO_ARGS);
}

Inst *constant_uint(Module *module, uint32_t value)
{
    return constant_word(module, type_uint(module), value);
}

Inst *constant_undef(Module *module, Inst *type)
{
    return intern(module, SpvOpUndef, type, NO_ARGS);
}

Inst *constant_zero(Module *module, Inst *type)
{
    bool fits_bits = type->op == SpvOpTypeBool || (is_scalar_type(type) && scalar_width(type) <= 64);
    return fits_bits ? constant_scalar(module, type, 0) : intern(module, SpvOpConstantNull, type, NO_ARGS);
}

Inst *constant_scalar(Module *module, Inst *type, uint64_t bits)
{
    if (type->op == SpvOpTypeBool)
        return constant_bool(module, bits & 1);
    uint32_t width = scalar_width(type);
    if (width > 32)
        return intern(module, SpvOpConstant, type, ARGS(LITERAL((uint32_t)bits), LITERAL((uint32_t)(bits >> 32))));
    uint32_t word = (uint32_t)bits;
    if (width < 32) {
        uint32_t high = UINT32_MAX << width;
        bool negative = type->op == SpvOpTypeInt && literal(type, 1) && word >> (width - 1) & 1;
        word = negative ? word | high : word & ~high;
    }
    return constant_word(module, type, word);
}

bool constant_bits(const Inst *inst, uint64_t *bits)
{
    if (!is_constant(inst) || !is_scalar_type(inst->type))
        return false;
    *bits = inst->op == SpvOpConstantTrue;
    if (inst->op != SpvOpConstant)
        return true;
    uint32_t width = scalar_width(inst->type);
    if (width > 64)
        return false;
    *bits = literal(inst, 0) | (width > 32 ? (uint64_t)literal(inst, 1) << 32 : 0);
    *bits &= UINT64_MAX >> (64 - width);
    return true;
}

bool constant_index_of_any_width(const Inst *inst, uint32_t *index)
{
    uint64_t bits;
    if (!constant_bits(inst, &bits) || inst->type->op != SpvOpTypeInt || bits > UINT32_MAX)
        return false;
    *index = (uint32_t)bits;
    return true;
}

Inst *constant_part(Module *module, const Inst *inst, uint32_t index)
{
    if (!(inst->flags & INST_PLAIN) || index >= part_count(inst->type))
        return NULL;
    if (inst->op == SpvOpConstantComposite)
        return index < inst->count ? arg(inst, index) : NULL;
    Inst *type = part_type(inst->type, index);
    /* HLSL front ends zero a static that holds a handle, although a handle has no null value. */
    bool is_handle = type->op == SpvOpTypeImage || type->op == SpvOpTypeSampler || type->op == SpvOpTypeSampledImage ||
                     type->op == SpvOpTypeAccelerationStructureKHR || type->op == SpvOpTypeRayQueryKHR;
    return inst->op == SpvOpUndef || is_handle ? constant_undef(module, type) : constant_zero(module, type);
}
