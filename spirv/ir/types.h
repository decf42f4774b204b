/* Interned types and constants, and the questions that everyone asks of them. */
#ifndef SPIRV_IR_TYPES_H
#define SPIRV_IR_TYPES_H

#include "spirv/ir/ir.h"

bool same_operands(const Inst *a, const Inst *b);

/* The one type or constant that has this opcode, type and operands. Structs and arrays are not interned. */
Inst *intern(Module *module, uint32_t op, Inst *type, Args args);

Inst *type_void(Module *module);
Inst *type_bool(Module *module);
Inst *type_uint(Module *module);
Inst *type_vector(Module *module, Inst *component, uint32_t count);
Inst *type_pointer(Module *module, uint32_t storage_class, Inst *pointee);

/* Arrays are not interned, so each call gives another. A length of 0 gives a runtime array. */
Inst *type_new_array(Module *module, Inst *element, uint32_t length);

static inline bool is_pointer_type(const Inst *type)
{
    return type->op == SpvOpTypePointer || type->op == OP_TYPE_UNTYPED_POINTER;
}

static inline bool is_scalar_type(const Inst *type)
{
    return type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat || type->op == SpvOpTypeBool;
}

static inline bool is_aggregate_type(const Inst *type)
{
    return type->op == SpvOpTypeStruct || type->op == SpvOpTypeArray;
}

/* These two take a value of pointer type. An untyped pointer has no pointee. */
static inline uint32_t storage_class(const Inst *pointer)
{
    return literal(pointer->type, 0);
}

static inline Inst *pointee_type(const Inst *pointer)
{
    return pointer->type->op == SpvOpTypePointer ? arg(pointer->type, 1) : NULL;
}

/* What a pointer type points at, or an array's element. NULL for any other type. */
static inline Inst *wrapped_type(const Inst *type)
{
    if (type->op == SpvOpTypePointer)
        return arg(type, 1);
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray ? arg(type, 0) : NULL;
}

/* What is inside all of a type's pointers and arrays. A buffer address is not looked through: it can lead to itself. */
static inline Inst *innermost_type(Inst *type)
{
    while (wrapped_type(type) && !(type->flags & INST_FORWARD))
        type = wrapped_type(type);
    return type;
}

/* A vector's component type and count; for any other type, itself and 1. */
static inline Inst *component_type(const Inst *type)
{
    return type->op == SpvOpTypeVector ? arg(type, 0) : (Inst *)type;
}

static inline uint32_t component_count(const Inst *type)
{
    return type->op == SpvOpTypeVector ? literal(type, 1) : 1;
}

/* The bits of an integer or float type. */
static inline uint32_t scalar_width(const Inst *type)
{
    return literal(type, 0);
}

/* The capability that arithmetic on an integer or float type needs, where its width is not 32 bits; else Shader. */
uint32_t width_capability(const Inst *type);

/* Whether this is a narrow scalar or vector type that the module may only load, convert and store. */
bool is_storage_only(const Module *module, Inst *type);

/* NULL if the type has no parts, or is a struct without this member. */
Inst *part_type(const Inst *type, uint32_t index);

/* Whether a value of this type is, or holds, a handle or logical pointer, which shaders may not select between. */
bool type_is_opaque(const Inst *type);

/* Whether two types differ only in their decorations, as OpCopyLogical asks. */
bool types_match_logically(const Inst *a, const Inst *b);

/* Whether they differ in more. Of types that are too large to compare, neither is said. */
bool types_differ_logically(const Inst *a, const Inst *b);

Inst *constant_bool(Module *module, bool value);
Inst *constant_uint(Module *module, uint32_t value);
Inst *constant_undef(Module *module, Inst *type);

/* An integer or float constant that takes one word. */
Inst *constant_word(Module *module, Inst *type, uint32_t word);

/* Zero, false, or a composite or pointer made of these. */
Inst *constant_zero(Module *module, Inst *type);

/* A boolean, integer or float constant with the low bits of `bits`. */
Inst *constant_scalar(Module *module, Inst *type, uint64_t bits);

/* A constant whose value is known: not a spec constant, and not OpUndef. */
static inline bool is_constant(const Inst *inst)
{
    return inst->flags & INST_PLAIN && inst->op != SpvOpUndef;
}

/* If `inst` is a boolean, integer or float constant, gives its bits without sign extension. */
bool constant_bits(const Inst *inst, uint64_t *bits);

bool constant_index_of_any_width(const Inst *inst, uint32_t *index);

/* If `inst` is an integer constant that fits, gives it. */
static inline bool constant_index(const Inst *inst, uint32_t *index)
{
    if (!(inst->flags & INST_PLAIN))
        return false;
    if (inst->op != SpvOpConstant || inst->type->op != SpvOpTypeInt || scalar_width(inst->type) != 32)
        return constant_index_of_any_width(inst, index);
    *index = literal(inst, 0);
    return true;
}

/* The members, elements, columns or components of a composite type; 0 if it is not one, or if the number is not known
 * before specialization. */
static inline uint32_t part_count(const Inst *type)
{
    if (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        return literal(type, 1);
    uint32_t length = type->op == SpvOpTypeStruct ? type->count : 0;
    return type->op == SpvOpTypeArray && !constant_index(arg(type, 1), &length) ? 0 : length;
}

/* One part of a composite constant or of OpUndef, or NULL if `inst` is neither or lacks that part. */
Inst *constant_part(Module *module, const Inst *inst, uint32_t index);

static inline bool is_array_type(const Inst *type)
{
    return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

#endif
