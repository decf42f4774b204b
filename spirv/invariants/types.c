/* The typing rules of the instructions that passes look inside. Types that no pass takes apart, such as cooperative
 * matrices, are let through. */
#include "spirv/ir/types.h"
#include "spirv/invariants/invariants.h"

enum {
    LONGEST_VECTOR = 1024,
    CAPABILITY_LONG_VECTOR = 5425, /* which the oldest supported headers do not name */
};

typedef struct Check {
    const Module *module;
    const Inst *inst;
} Check;

static void require(Check check, bool holds, const char *problem)
{
    if (!holds)
        ir_reject(check.module, check.inst, "type-mismatch", "%s", problem);
}

/* Before legalization, a type may have another's layout, storage class or image format. */
static bool agree(Check check, const Inst *a, const Inst *b)
{
    if (a == b || !check.module->is_unlegalized || !a || !b)
        return a == b;
    return a->op == b->op && (is_aggregate_type(a) || a->op == SpvOpTypeRuntimeArray || a->op == SpvOpTypePointer ||
                              a->op == SpvOpTypeImage || a->op == SpvOpTypeSampledImage);
}

/* DXC also gives some parts a type that is plainly wrong. Settling the types works each of these out anew. */
static bool part_agrees(Check check, const Inst *part, const Inst *type)
{
    return part == type || (check.module->is_unlegalized && check.inst->block);
}

static bool is_type(const Inst *inst)
{
    return opcode_traits(inst->op) & TRAIT_TYPE;
}

static bool is_core_type(const Inst *type)
{
    return type->op <= SpvOpTypePipe;
}

static Inst *operand_type(Check check, uint32_t index)
{
    const Inst *def = index < check.inst->count ? arg(check.inst, index) : NULL;
    if (!def || !def->type || def->op == SpvOpFunction)
        ir_reject(check.module, check.inst, "type-mismatch", "an operand is not a value");
    return def->type;
}

static bool uses_only_core_types(Check check)
{
    for_each_operand(operand, check.inst) {
        if (operand->def && !is_core_type(operand_type(check, operand_index(operand))))
            return false;
    }
    return is_core_type(check.inst->type);
}

static void check_type_declaration(Check check)
{
    const Inst *type = check.inst;
    switch (type->op) {
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
        require(check, scalar_width(type) > 0, "its width is 0");
        break;
    case SpvOpTypeVector:
        require(check, is_scalar_type(arg(type, 0)) || is_pointer_type(arg(type, 0)), "its components are not scalars");
        require(check, literal(type, 1) != 1 || ir_has_capability(check.module, CAPABILITY_LONG_VECTOR),
                "it has one component");
        require(check, literal(type, 1) && literal(type, 1) <= LONGEST_VECTOR, "its size is out of range");
        break;
    case SpvOpTypeMatrix:
        require(check, arg(type, 0)->op == SpvOpTypeVector, "its columns are not vectors");
        require(check, literal(type, 1) >= 2 && literal(type, 1) <= 4, "it does not have 2, 3 or 4 columns");
        break;
    case SpvOpTypeArray:
        require(check, is_type(arg(type, 0)), "its element is not a type");
        require(check, operand_type(check, 1)->op == SpvOpTypeInt, "its length is not an integer constant");
        break;
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
    case SpvOpTypeFunction:
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
        for_each_operand(operand, type)
            require(check, !operand->def || is_type(operand->def), "an operand is not a type");
        break;
    default:
        break;
    }
}

static void check_parts(Check check)
{
    const Inst *type = check.inst->type;
    if (!is_core_type(type))
        return;
    require(check, part_count(type) || type->op == SpvOpTypeArray || type->op == SpvOpTypeStruct,
            "its type is not a composite");
    bool length_is_open = type->op == SpvOpTypeArray && !part_count(type);
    require(check, length_is_open || check.inst->count == part_count(type), "it has the wrong number of parts");
    for (uint32_t i = 0; i < check.inst->count; i++)
        require(check, part_agrees(check, operand_type(check, i), part_type(type, i)), "a part has the wrong type");
}

static void check_variable(Check check)
{
    const Inst *variable = check.inst;
    require(check, is_pointer_type(variable->type) && storage_class(variable) == literal(variable, 0),
            "its type is not a pointer to its storage class");
    require(check, (storage_class(variable) == SpvStorageClassFunction) == !(variable->flags & INST_GLOBAL),
            "the Function storage class is for the variables inside functions, and only for them");
    require(check, variable->op != SpvOpVariable || pointee_type(variable), "its type is an untyped pointer");
    const Inst *initializer = initializer_of(variable);
    if (!initializer)
        return;
    const Inst *data_type = variable->op == SpvOpVariable ? pointee_type(variable) : arg(variable, 1);
    require(check, operand_type(check, variable->count - 1) == data_type, "its initializer has the wrong type");
    require(check, initializer->flags & INST_GLOBAL, "its initializer is not a constant or global variable");
}

void check_declaration(const Module *module, const Inst *inst)
{
    Check check = {module, inst};
    switch (inst->op) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse:
        require(check, inst->type->op == SpvOpTypeBool, "its type is not a boolean");
        break;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        require(check, inst->type->op == SpvOpTypeInt || inst->type->op == SpvOpTypeFloat, "its type is not a number");
        require(check, inst->count == (scalar_width(inst->type) - 1) / 32 + 1, "its value is not as wide as its type");
        break;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        check_parts(check);
        break;
    case SpvOpVariable:
    case OP_UNTYPED_VARIABLE:
        check_variable(check);
        break;
    default:
        check_type_declaration(check);
    }
}

/* NULL for an untyped pointer. */
static Inst *pointee_of_operand(Check check, uint32_t index)
{
    require(check, is_pointer_type(operand_type(check, index)), "an operand is not a pointer");
    return pointee_type(arg(check.inst, index));
}

/* Front ends mix structs that differ only in layout until the module is legalized. Passes leave those accesses alone.
 */
static bool fits(Check check, const Inst *expected, const Inst *found)
{
    return !expected || !found || agree(check, expected, found) ||
           (is_aggregate_type(expected) && expected->op == found->op);
}

static void check_access_chain(Check check)
{
    const Inst *chain = check.inst;
    const Inst *type = pointee_of_operand(check, 0);
    require(check, type && chain->type->op == SpvOpTypePointer, "its base or result is not a typed pointer");
    require(check, storage_class(chain) == storage_class(arg(chain, 0)) || check.module->is_unlegalized,
            "it changes the storage class");
    for (uint32_t i = 1; i < chain->count; i++) {
        require(check, operand_type(check, i)->op == SpvOpTypeInt, "an index is not an integer");
        if (!is_core_type(type))
            return;
        uint32_t index = 0;
        require(check, type->op != SpvOpTypeStruct || constant_index(arg(chain, i), &index),
                "an index into a struct is not a constant");
        type = part_type(type, index);
        require(check, type, "an index is past the end of a struct, or into something that has no parts");
    }
    require(check, part_agrees(check, type, pointee_type(chain)), "its result type is not what the indexes lead to");
}

/* NULL if the path leads into a type that is not checked. */
static const Inst *follow_literal_indexes(Check check, const Inst *type, uint32_t first)
{
    require(check, check.inst->count > first, "it has no index");
    for (uint32_t i = first; i < check.inst->count; i++) {
        if (!is_core_type(type))
            return NULL;
        uint32_t index = literal(check.inst, i);
        require(check, part_type(type, index) && (!part_count(type) || index < part_count(type)),
                "an index is out of range");
        type = part_type(type, index);
    }
    return type;
}

static void check_construct(Check check)
{
    Inst *type = check.inst->type;
    if (type->op != SpvOpTypeVector) {
        check_parts(check);
        return;
    }
    if (!uses_only_core_types(check))
        return;
    uint32_t components = 0;
    for (uint32_t i = 0; i < check.inst->count; i++) {
        require(check, component_type(operand_type(check, i)) == component_type(type), "a part has the wrong type");
        components += component_count(operand_type(check, i));
    }
    require(check, components == component_count(type), "it has the wrong number of components");
}

static void check_shuffle(Check check)
{
    const Inst *shuffle = check.inst;
    if (!uses_only_core_types(check))
        return;
    require(check, shuffle->type->op == SpvOpTypeVector && shuffle->count - 2 == component_count(shuffle->type),
            "its type is not a vector with one component for each index");
    uint32_t available = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *source = operand_type(check, i);
        require(check, source->op == SpvOpTypeVector && arg(source, 0) == arg(shuffle->type, 0),
                "an operand is not a vector of the result's components");
        available += component_count(source);
    }
    for (uint32_t i = 2; i < shuffle->count; i++)
        require(check, literal(shuffle, i) < available || literal(shuffle, i) == UINT32_MAX,
                "an index is out of range");
}

static void check_call(Check check)
{
    const Inst *call = check.inst;
    require(check, arg(call, 0)->op == SpvOpFunction, "it does not name a function");
    const Inst *signature = arg(arg(call, 0), 1);
    require(check, call->type == arg(signature, 0), "its type is not what the function returns");
    require(check, call->count == signature->count, "it has the wrong number of arguments");
    for (uint32_t i = 1; i < call->count; i++) {
        /* Before legalization, a pointer may differ from its parameter in storage class and layout. */
        const Inst *found = operand_type(check, i);
        require(check,
                agree(check, found, arg(signature, i)) ||
                    (is_pointer_type(found) && is_pointer_type(arg(signature, i))),
                "an argument has the wrong type");
    }
}

/* Operands and result are scalars or vectors of one size. An operand's kind, and the result's, are type opcodes. */
static void check_componentwise(Check check, uint32_t operand_kind, uint32_t result_kind, bool same_width)
{
    if (!uses_only_core_types(check))
        return;
    Inst *result = check.inst->type;
    require(check, component_type(result)->op == result_kind, "its result has the wrong type");
    const Inst *first = component_type(operand_kind == result_kind ? result : operand_type(check, 0));
    for (uint32_t i = 0; i < check.inst->count; i++) {
        Inst *type = operand_type(check, i);
        require(check, component_type(type)->op == operand_kind && component_count(type) == component_count(result),
                "an operand has the wrong type");
        require(check, !same_width || scalar_width(component_type(type)) == scalar_width(first),
                "an operand has the wrong width");
    }
}

static bool between(uint32_t op, uint32_t first, uint32_t last)
{
    return op >= first && op <= last;
}

static void check_arithmetic(Check check)
{
    uint32_t op = check.inst->op;
    if (op == SpvOpFNegate || op == SpvOpFAdd || op == SpvOpFSub || op == SpvOpFMul || op == SpvOpFDiv ||
        op == SpvOpFRem || op == SpvOpFMod)
        check_componentwise(check, SpvOpTypeFloat, SpvOpTypeFloat, true);
    else if (between(op, SpvOpSNegate, SpvOpSMod) || between(op, SpvOpBitwiseOr, SpvOpNot))
        check_componentwise(check, SpvOpTypeInt, SpvOpTypeInt, true);
    else if (between(op, SpvOpShiftRightLogical, SpvOpShiftLeftLogical) || op == SpvOpUConvert || op == SpvOpSConvert)
        check_componentwise(check, SpvOpTypeInt, SpvOpTypeInt, false);
    else if (between(op, SpvOpLogicalEqual, SpvOpLogicalNot))
        check_componentwise(check, SpvOpTypeBool, SpvOpTypeBool, false);
    else if (between(op, SpvOpIEqual, SpvOpSLessThanEqual))
        check_componentwise(check, SpvOpTypeInt, SpvOpTypeBool, true);
    else if (between(op, SpvOpFOrdEqual, SpvOpFUnordGreaterThanEqual) || op == SpvOpIsNan || op == SpvOpIsInf)
        check_componentwise(check, SpvOpTypeFloat, SpvOpTypeBool, true);
    else if (op == SpvOpConvertFToU || op == SpvOpConvertFToS)
        check_componentwise(check, SpvOpTypeFloat, SpvOpTypeInt, false);
    else if (op == SpvOpConvertSToF || op == SpvOpConvertUToF)
        check_componentwise(check, SpvOpTypeInt, SpvOpTypeFloat, false);
    else if (op == SpvOpFConvert)
        check_componentwise(check, SpvOpTypeFloat, SpvOpTypeFloat, false);
}

static void check_select(Check check)
{
    Inst *condition = operand_type(check, 0);
    require(check, operand_type(check, 1) == check.inst->type && operand_type(check, 2) == check.inst->type,
            "an operand does not have the result's type");
    if (uses_only_core_types(check))
        require(check,
                component_type(condition)->op == SpvOpTypeBool &&
                    (condition->op == SpvOpTypeBool || component_count(condition) == component_count(check.inst->type)),
                "its condition is not a boolean, or a vector of them as long as the result");
}

static void check_dynamic_component(Check check)
{
    const Inst *inst = check.inst;
    bool inserts = inst->op == SpvOpVectorInsertDynamic;
    if (!uses_only_core_types(check))
        return;
    const Inst *vector = operand_type(check, 0);
    require(check, vector->op == SpvOpTypeVector && arg(vector, 0) == (inserts ? operand_type(check, 1) : inst->type),
            "its component is not one of its vector's");
    require(check, !inserts || inst->type == vector, "its type is not that of its vector");
    require(check, operand_type(check, inst->count - 1)->op == SpvOpTypeInt, "its index is not an integer");
}

static void check_control_flow(Check check)
{
    const Inst *inst = check.inst;
    const Inst *returned = inst->block->function->def.type;
    if (inst->op == SpvOpPhi) {
        require(check, inst->count == inst->block->preds.count, "it does not have one value for each predecessor");
        for (uint32_t i = 0; i < inst->count; i++)
            require(check, operand_type(check, i) == inst->type, "a value does not have the result's type");
    } else if (inst->op == SpvOpBranchConditional) {
        require(check, operand_type(check, 0)->op == SpvOpTypeBool, "its condition is not a boolean");
    } else if (inst->op == SpvOpReturn) {
        require(check, returned->op == SpvOpTypeVoid, "its function must return a value");
    } else {
        require(check, agree(check, operand_type(check, 0), returned) && returned->op != SpvOpTypeVoid,
                "its value is not of the function's result type");
    }
}

void check_operand_types(const Module *module, const Inst *inst)
{
    Check check = {module, inst};
    const Inst *part;
    switch (inst->op) {
    case SpvOpVariable:
    case OP_UNTYPED_VARIABLE:
        check_variable(check);
        break;
    case SpvOpLoad:
        part = pointee_of_operand(check, 0);
        require(check, !part || agree(check, part, inst->type), "its type is not what its pointer points to");
        break;
    case SpvOpStore:
        require(check, fits(check, pointee_of_operand(check, 0), operand_type(check, 1)),
                "its value is not of the type that its pointer points to");
        break;
    case SpvOpCopyMemory:
        require(check, fits(check, pointee_of_operand(check, 0), pointee_of_operand(check, 1)),
                "its pointers point to different types");
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        check_access_chain(check);
        break;
    case SpvOpCompositeExtract:
        part = follow_literal_indexes(check, operand_type(check, 0), 1);
        require(check, !part || part_agrees(check, part, inst->type), "its type is not what the indexes lead to");
        break;
    case SpvOpCompositeInsert:
        part = follow_literal_indexes(check, inst->type, 2);
        require(check, operand_type(check, 1) == inst->type && (!part || part == operand_type(check, 0)),
                "an operand has the wrong type");
        break;
    case SpvOpCompositeConstruct:
        check_construct(check);
        break;
    case SpvOpVectorShuffle:
        check_shuffle(check);
        break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        check_dynamic_component(check);
        break;
    case SpvOpCopyObject:
        require(check, agree(check, operand_type(check, 0), inst->type), "its operand does not have the result's type");
        break;
    case SpvOpCopyLogical:
        require(check, is_aggregate_type(inst->type) && operand_type(check, 0)->op == inst->type->op,
                "its operand is not the same kind of aggregate as its result");
        require(check, !types_differ_logically(inst->type, operand_type(check, 0)),
                "its operand's type differs from its result's in more than decorations");
        break;
    case SpvOpSelect:
        check_select(check);
        break;
    case SpvOpFunctionCall:
        check_call(check);
        break;
    case SpvOpPhi:
    case SpvOpBranchConditional:
    case SpvOpReturn:
    case SpvOpReturnValue:
        check_control_flow(check);
        break;
    default:
        check_arithmetic(check);
    }
}
