/* The rules of single instructions that a signature cannot express, and the stages that may run them. */
#include "spirv/ir/cfg.h"
#include "spirv/validate/validator.h"

#include <spirv/unified1/GLSL.std.450.h>

static void check_matrix_shapes(const Validator *v, const Inst *inst)
{
    const Inst *result = inst->type;
    const Inst *left = value_type(v, inst, 0);
    const Inst *right = value_type(v, inst, inst->count - 1);
    if (result->op > SpvOpTypePipe || left->op > SpvOpTypePipe || right->op > SpvOpTypePipe)
        return;
    bool agree;
    switch (inst->op) {
    case SpvOpVectorTimesMatrix:
        agree = left == arg(right, 0) && arg(left, 0) == arg(result, 0) && part_count(result) == part_count(right);
        break;
    case SpvOpMatrixTimesVector:
        agree = result == arg(left, 0) && arg(right, 0) == arg(result, 0) && part_count(left) == part_count(right);
        break;
    case SpvOpMatrixTimesMatrix:
        agree = arg(result, 0) == arg(left, 0) && part_count(result) == part_count(right) &&
                part_count(left) == part_count(arg(right, 0)) &&
                component_type(arg(left, 0)) == component_type(arg(right, 0));
        break;
    case SpvOpOuterProduct:
        agree = arg(result, 0) == left && arg(left, 0) == arg(right, 0) && part_count(result) == part_count(right);
        break;
    default:
        agree = part_count(result) == part_count(arg(left, 0)) && part_count(left) == part_count(arg(result, 0)) &&
                component_type(arg(left, 0)) == component_type(arg(result, 0));
    }
    REQUIRE(v, inst, agree, "type-mismatch", "the shapes of its operands do not give %s", describe_type(v, result));
}

static uint32_t total_bits(const Inst *type)
{
    const Inst *scalar = component_type(type);
    return scalar->op == SpvOpTypeInt || scalar->op == SpvOpTypeFloat ? scalar_width(scalar) * component_count(type)
                                                                      : 0;
}

static void check_bitcast(const Validator *v, const Inst *inst)
{
    const Inst *from = value_type(v, inst, 0);
    const Inst *to = inst->type;
    if (from->op > SpvOpTypePipe || to->op > SpvOpTypePipe)
        return;
    bool from_pointer = is_pointer_type(component_type(from));
    bool to_pointer = is_pointer_type(component_type(to));
    bool fits = from_pointer || to_pointer ? (from_pointer || component_type(from)->op == SpvOpTypeInt) &&
                                                 (to_pointer || component_type(to)->op == SpvOpTypeInt)
                                           : total_bits(from) && total_bits(from) == total_bits(to);
    REQUIRE(v, inst, fits, "type-mismatch", "the bits of %s cannot be read as %s", describe_type(v, from),
            describe_type(v, to));
}

static void check_width_changes(const Validator *v, const Inst *inst)
{
    const Inst *from = component_type(value_type(v, inst, 0));
    const Inst *to = component_type(inst->type);
    if (is_scalar_type(from) && is_scalar_type(to) && from->op == to->op && from->count)
        REQUIRE(v, inst, inst->op == SpvOpFConvert ? from != to : scalar_width(from) != scalar_width(to),
                "type-mismatch", "its operand already has the result's width");
}

static void check_store(const Validator *v, const Inst *inst)
{
    const Inst *pointer = arg(inst, 0);
    uint32_t storage = storage_class(pointer);
    REQUIRE(v, inst,
            storage != SpvStorageClassInput && storage != SpvStorageClassUniformConstant &&
                storage != SpvStorageClassPushConstant,
            "read-only-memory", "%s memory cannot be written", class_name(storage));
    const Inst *expected = pointee_type(pointer);
    if (expected && expected != arg(inst, 1)->type)
        REQUIRE(v, inst, v->options.is_relaxed || types_match_logically(expected, arg(inst, 1)->type), "type-mismatch",
                "its pointer points to %s, and its value is %s", describe_type(v, expected),
                describe_type(v, arg(inst, 1)->type));
    if (!v->vulkan || storage != SpvStorageClassUniform)
        return;
    enum {
        LONGEST_CHAIN = 16
    };
    for (uint32_t i = 0; i < LONGEST_CHAIN && is_access_chain(pointer); i++)
        pointer = arg(pointer, 0);
    if (pointer->op == SpvOpVariable)
        REQUIRE(v, inst, !find_decoration(without_arrays(v, pointee_type(pointer)), SpvDecorationBlock),
                "read-only-memory", "a uniform block cannot be written: make it a storage buffer");
}

static void check_call(Validator *v, const Inst *call)
{
    vec_push(v->scratch, v->function->calls, call);
    const Inst *signature = arg(arg(call, 0), 1);
    for (uint32_t i = 1; i < call->count && !v->options.is_relaxed; i++)
        REQUIRE(v, call, arg(call, i)->type == arg(signature, i), "type-mismatch",
                "argument %u is %s, and the function takes %s", i, describe_type(v, arg(call, i)->type),
                describe_type(v, arg(signature, i)));
}

static void check_choice(const Validator *v, const Inst *inst)
{
    const Inst *type = inst->type;
    REQUIRE(v, inst, type->op != SpvOpTypeVoid, "type-mismatch", "its type is void");
    if (type->op == SpvOpTypePointer && literal(v->module->modes.items[0], 0) == SpvAddressingModelLogical &&
        !v->options.is_relaxed)
        require_capability(v, inst, SpvCapabilityVariablePointersStorageBuffer, "choosing between pointers");
    if (inst->op == SpvOpSelect && v->module->version < SPIRV_VERSION(1, 4) && type->op <= SpvOpTypePipe)
        REQUIRE(v, inst,
                !is_aggregate_type(type) && type->op != SpvOpTypeMatrix &&
                    (arg(inst, 0)->type->op > SpvOpTypePipe ||
                     component_count(type) == component_count(arg(inst, 0)->type)),
                "wrong-version", "choosing a whole composite by one condition needs SPIR-V 1.4");
}

static void check_array_length(const Validator *v, const Inst *inst)
{
    const Inst *block = pointee_type(arg(inst, 0));
    REQUIRE(v, inst,
            block && block->op == SpvOpTypeStruct && block->count && literal(inst, 1) == block->count - 1 &&
                arg(block, block->count - 1)->op == SpvOpTypeRuntimeArray,
            "type-mismatch", "it does not name a runtime array that is the last member of a struct");
}

static void check_glsl(Validator *v, const Inst *inst)
{
    uint32_t number = literal(inst, 1);
    if (number == GLSLstd450Cross) {
        REQUIRE(v, inst, component_count(inst->type) == 3 || inst->type->op > SpvOpTypePipe, "type-mismatch",
                "a cross product has three components");
    } else if (number == GLSLstd450Determinant || number == GLSLstd450MatrixInverse) {
        const Inst *matrix = value_type(v, inst, 2);
        REQUIRE(v, inst, matrix->op != SpvOpTypeMatrix || part_count(matrix) == part_count(arg(matrix, 0)),
                "type-mismatch", "its matrix is not square");
    } else if (number >= GLSLstd450InterpolateAtCentroid && number <= GLSLstd450InterpolateAtOffset) {
        require_capability(v, inst, SpvCapabilityInterpolationFunction, "interpolation");
        limit_stages(v, inst, STAGE_FRAGMENT);
        const Inst *type = value_type(v, inst, 2);
        REQUIRE(v, inst, v->options.is_relaxed || (is_pointer_type(type) && literal(type, 0) == SpvStorageClassInput),
                "type-mismatch", "what it interpolates must be a pointer to an input");
    }
}

static void check_loop_control(const Validator *v, const Inst *inst)
{
    uint32_t against = SpvLoopControlUnrollMask | SpvLoopControlPeelCountMask | SpvLoopControlPartialCountMask;
    REQUIRE(v, inst, !(literal(inst, 0) & SpvLoopControlDontUnrollMask && literal(inst, 0) & against), "bad-structure",
            "DontUnroll cannot go with Unroll, PeelCount or PartialCount");
}

/* Without the capability for arithmetic, a narrow number can only be moved and converted. */
static void check_storage_only_uses(const Validator *v, const Inst *inst)
{
    if (inst->op == SpvOpStore || inst->op == SpvOpCopyObject || inst->op == SpvOpFConvert ||
        inst->op == SpvOpUConvert || inst->op == SpvOpSConvert || inst->op == SpvOpExtInst || inst->op > SpvOpPtrDiff)
        return;
    for_each_operand(operand, inst) {
        const Inst *def = operand->def;
        REQUIRE(v, inst,
                !def || !def->type || def->op == SpvOpFunction ||
                    !(type_facts(v, def->type)->holds & HOLDS_STORAGE_ONLY),
                "missing-capability", "computing with %s needs the Int8, Int16 or Float16 capability",
                describe_type(v, def->type));
    }
}

/* Drivers take such a cast, and spirv-val does not. */
static void check_cast_of_pointer(const Validator *v, const Inst *cast)
{
    uint32_t holds = type_facts(v, cast->type)->holds | type_facts(v, value_type(v, cast, 0))->holds;
    REQUIRE(v, cast, !(holds & HOLDS_POINTER_TO_STORAGE_ONLY), "missing-capability",
            "a pointer to 8- or 16-bit numbers can be cast only if its type has an OpTypeForwardPointer, or with the "
            "Int8, Int16 or Float16 capability");
}

static uint32_t stages_of(uint32_t op)
{
    switch (op) {
    case SpvOpKill:
    case SpvOpTerminateInvocation:
    case SpvOpDemoteToHelperInvocation:
    case SpvOpIsHelperInvocationEXT:
    case SpvOpBeginInvocationInterlockEXT:
    case SpvOpEndInvocationInterlockEXT:
        return STAGE_FRAGMENT;
    case SpvOpEmitVertex:
    case SpvOpEndPrimitive:
    case SpvOpEmitStreamVertex:
    case SpvOpEndStreamPrimitive:
        return STAGE_GEOMETRY;
    case SpvOpTraceRayKHR:
        return STAGES_TRACING;
    case SpvOpExecuteCallableKHR:
        return STAGES_TRACING | STAGE_CALLABLE;
    case SpvOpReportIntersectionKHR:
        return STAGE_INTERSECTION;
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
        return STAGE_ANY_HIT;
    case SpvOpEmitMeshTasksEXT:
        return STAGE_TASK;
    case SpvOpSetMeshOutputsEXT:
        return STAGE_MESH;
    default:
        return STAGES_ALL;
    }
}

static void check_access(Validator *v, const Inst *inst, uint32_t first_memory_operand)
{
    if (inst->count > first_memory_operand || storage_class(arg(inst, 0)) == SpvStorageClassPhysicalStorageBuffer)
        check_memory_operands(v, inst, first_memory_operand);
}

static void check_rare_instruction(Validator *v, const Inst *inst)
{
    uint32_t op = inst->op;
    if ((op >= SpvOpSampledImage && op <= SpvOpImageQuerySamples) || op == SpvOpImageTexelPointer ||
        (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather) || op == SpvOpImageSparseRead)
        check_image_instruction(v, inst);
    else if (op >= SpvOpDPdx && op <= SpvOpFwidthCoarse)
        note_derivatives(v, inst);
    else if (stages_of(op) != STAGES_ALL)
        limit_stages(v, inst, stages_of(op));
}

void check_instruction(Validator *v, const Inst *inst)
{
    if (v->has_storage_only_types)
        check_storage_only_uses(v, inst);
    if (inst->op == SpvOpBitcast && !v->options.is_relaxed)
        check_cast_of_pointer(v, inst);
    switch (inst->op) {
    case SpvOpLoad:
        REQUIRE(v, inst, inst->type->op != SpvOpTypeRuntimeArray || v->options.is_relaxed, "type-mismatch",
                "a runtime array cannot be loaded whole");
        check_access(v, inst, 1);
        return;
    case SpvOpStore:
        check_store(v, inst);
        check_access(v, inst, 2);
        return;
    case SpvOpAccessChain:
    case SpvOpCompositeExtract:
    case SpvOpVectorShuffle:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpBranch:
    case SpvOpSelectionMerge:
        return;
    default:
        check_signature(v, inst);
    }
    switch (inst->op) {
    case SpvOpFunctionCall:
        check_call(v, inst);
        break;
    case SpvOpPhi:
    case SpvOpSelect:
        check_choice(v, inst);
        break;
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpOuterProduct:
    case SpvOpTranspose:
        check_matrix_shapes(v, inst);
        break;
    case SpvOpDot:
        REQUIRE(v, inst, !is_scalar_type(arg(inst, 0)->type), "type-mismatch", "its operands are not vectors");
        break;
    case SpvOpCompositeConstruct:
        REQUIRE(v, inst,
                inst->type->op != SpvOpTypeVector || inst->count > 1 || declares_extension(v, "SPV_EXT_long_vector"),
                "type-mismatch", "a vector is made of at least two parts");
        break;
    case SpvOpCopyLogical:
        REQUIRE(v, inst, inst->type != arg(inst, 0)->type, "type-mismatch",
                "its operand already has the result's type: use OpCopyObject");
        break;
    case SpvOpBitcast:
        check_bitcast(v, inst);
        break;
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpFConvert:
        check_width_changes(v, inst);
        break;
    case SpvOpArrayLength:
        check_array_length(v, inst);
        break;
    case SpvOpExtInst:
        if (arg(inst, 0)->set == SET_GLSL)
            check_glsl(v, inst);
        break;
    case SpvOpLoopMerge:
        check_loop_control(v, inst);
        break;
    case SpvOpBranchConditional:
        REQUIRE(v, inst, inst->count == 1 || inst->count == 3, "bad-operand", "it takes two branch weights or none");
        REQUIRE(v, inst,
                v->module->version < SPIRV_VERSION(1, 6) || successor(inst->block, 0) != successor(inst->block, 1),
                "bad-branch-target", "from SPIR-V 1.6 on, its two targets must differ");
        break;
    default:
        check_rare_instruction(v, inst);
    }
}
