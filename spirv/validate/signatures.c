/* The instructions whose typing rules fit in a line: a letter for the result, and then one for each operand. */
#include "spirv/validate/validator.h"

#include <spirv/unified1/GLSL.std.450.h>

static const char meanings[128][56] = {
    ['f'] = "a float or a vector of floats",
    ['h'] = "a 16- or 32-bit float or a vector of them",
    ['F'] = "a float",
    ['v'] = "a vector of floats",
    ['m'] = "a matrix",
    ['x'] = "a 32-bit float",
    ['2'] = "a vector of two 32-bit floats",
    ['3'] = "a vector of three 32-bit floats",
    ['4'] = "a vector of four 32-bit floats",
    ['i'] = "an integer or a vector of integers",
    ['u'] = "an unsigned integer or a vector of them",
    ['I'] = "an integer",
    ['U'] = "an unsigned integer",
    ['w'] = "a 32-bit integer",
    ['W'] = "a 32-bit unsigned integer",
    ['q'] = "a vector of four 32-bit integers",
    ['b'] = "a bool or a vector of bools",
    ['B'] = "a bool",
    ['V'] = "a vector of bools",
    ['N'] = "an integer or a float",
    ['a'] = "a scalar or a vector",
    ['s'] = "a struct of two members",
    ['*'] = "a pointer",
    ['A'] = "an acceleration structure",
    ['Q'] = "a pointer to a ray query",
    ['='] = "of the result's type",
    ['c'] = "of the result's component type",
    ['C'] = "made of floats of the result's type",
    ['e'] = "of the type of the result's first member",
    ['p'] = "of the type of the operand before it",
    ['n'] = "integers, as many as the result has components",
    ['j'] = "integers, as many and as wide as the result's",
    ['g'] = "floats, as many as the result has components",
    ['P'] = "a pointer to the result's type",
};
/* Also: `.` is anything, and `X`, `M`, `Y` and `@` are an execution scope, a memory scope, memory semantics and the
 * pointer of an atomic operation. */

typedef char Signature[8];

static const Signature core[] = {
    [SpvOpConvertFToU] = "u",
    [SpvOpUConvert] = "u",
    [SpvOpQuantizeToF16] = "f=",
    [SpvOpConvertPtrToU] = "U*",
    [SpvOpConvertUToPtr] = "*I",
    [SpvOpSatConvertSToU] = "in",
    [SpvOpSatConvertUToS] = "in",
    [SpvOpPtrCastToGeneric] = "**",
    [SpvOpGenericCastToPtr] = "**",
    [SpvOpGenericCastToPtrExplicit] = "**",
    [SpvOpUDiv] = "u==",
    [SpvOpUMod] = "u==",
    [SpvOpVectorTimesScalar] = "v=c",
    [SpvOpMatrixTimesScalar] = "m=c",
    [SpvOpVectorTimesMatrix] = "vvm",
    [SpvOpMatrixTimesVector] = "vmv",
    [SpvOpMatrixTimesMatrix] = "mmm",
    [SpvOpOuterProduct] = "mvv",
    [SpvOpTranspose] = "mm",
    [SpvOpDot] = "FCp",
    [SpvOpIAddCarry] = "see",
    [SpvOpISubBorrow] = "see",
    [SpvOpUMulExtended] = "see",
    [SpvOpSMulExtended] = "see",
    [SpvOpAny] = "BV",
    [SpvOpAll] = "BV",
    [SpvOpIsFinite] = "bg",
    [SpvOpIsNormal] = "bg",
    [SpvOpSignBitSet] = "bg",
    [SpvOpLessOrGreater] = "bgp",
    [SpvOpOrdered] = "bgp",
    [SpvOpUnordered] = "bgp",
    [SpvOpShiftRightLogical] = "ij",
    [SpvOpShiftRightArithmetic] = "ij",
    [SpvOpShiftLeftLogical] = "ij",
    [SpvOpBitFieldInsert] = "i==II",
    [SpvOpBitFieldSExtract] = "i=II",
    [SpvOpBitFieldUExtract] = "i=II",
    [SpvOpBitReverse] = "i=",
    [SpvOpBitCount] = "in",
    [SpvOpDPdx] = "f=",
    [SpvOpDPdy] = "f=",
    [SpvOpFwidth] = "f=",
    [SpvOpDPdxFine] = "f=",
    [SpvOpDPdyFine] = "f=",
    [SpvOpFwidthFine] = "f=",
    [SpvOpDPdxCoarse] = "f=",
    [SpvOpDPdyCoarse] = "f=",
    [SpvOpFwidthCoarse] = "f=",
    [SpvOpEmitStreamVertex] = ".I",
    [SpvOpEndStreamPrimitive] = ".I",
    [SpvOpControlBarrier] = ".XMY",
    [SpvOpMemoryBarrier] = ".MY",
    [SpvOpAtomicLoad] = "N@MY",
    [SpvOpAtomicStore] = ".@MY",
    [SpvOpAtomicExchange] = ".@MY=",
    [SpvOpAtomicCompareExchange] = "I@MYY==",
    [SpvOpAtomicCompareExchangeWeak] = "I@MYY==",
    [SpvOpAtomicIIncrement] = "I@MY",
    [SpvOpAtomicIDecrement] = "I@MY",
    [SpvOpAtomicIAdd] = "I@MY=",
    [SpvOpAtomicISub] = "I@MY=",
    [SpvOpAtomicSMin] = "I@MY=",
    [SpvOpAtomicUMin] = "I@MY=",
    [SpvOpAtomicSMax] = "I@MY=",
    [SpvOpAtomicUMax] = "I@MY=",
    [SpvOpAtomicAnd] = "I@MY=",
    [SpvOpAtomicOr] = "I@MY=",
    [SpvOpAtomicXor] = "I@MY=",
    [SpvOpImageSparseTexelsResident] = "BI",
    [SpvOpArrayLength] = "U*",
    [SpvOpPtrAccessChain] = "**I",
    [SpvOpInBoundsPtrAccessChain] = "**I",
    [SpvOpGroupNonUniformElect] = "BX",
    [SpvOpGroupNonUniformAll] = "BXB",
    [SpvOpGroupNonUniformAny] = "BXB",
    [SpvOpGroupNonUniformAllEqual] = "BXa",
    [SpvOpGroupNonUniformBroadcast] = "aX=I",
    [SpvOpGroupNonUniformBroadcastFirst] = "aX=",
    [SpvOpGroupNonUniformBallot] = "qXB",
    [SpvOpGroupNonUniformInverseBallot] = "BXq",
    [SpvOpGroupNonUniformBallotBitExtract] = "BXqI",
    [SpvOpGroupNonUniformBallotBitCount] = "UX.q",
    [SpvOpGroupNonUniformBallotFindLSB] = "UXq",
    [SpvOpGroupNonUniformBallotFindMSB] = "UXq",
    [SpvOpGroupNonUniformShuffle] = "aX=I",
    [SpvOpGroupNonUniformShuffleXor] = "aX=I",
    [SpvOpGroupNonUniformShuffleUp] = "aX=I",
    [SpvOpGroupNonUniformShuffleDown] = "aX=I",
    [SpvOpGroupNonUniformIAdd] = "iX.=",
    [SpvOpGroupNonUniformFAdd] = "fX.=",
    [SpvOpGroupNonUniformIMul] = "iX.=",
    [SpvOpGroupNonUniformFMul] = "fX.=",
    [SpvOpGroupNonUniformSMin] = "iX.=",
    [SpvOpGroupNonUniformUMin] = "iX.=",
    [SpvOpGroupNonUniformFMin] = "fX.=",
    [SpvOpGroupNonUniformSMax] = "iX.=",
    [SpvOpGroupNonUniformUMax] = "iX.=",
    [SpvOpGroupNonUniformFMax] = "fX.=",
    [SpvOpGroupNonUniformBitwiseAnd] = "iX.=",
    [SpvOpGroupNonUniformBitwiseOr] = "iX.=",
    [SpvOpGroupNonUniformBitwiseXor] = "iX.=",
    [SpvOpGroupNonUniformLogicalAnd] = "bX.=",
    [SpvOpGroupNonUniformLogicalOr] = "bX.=",
    [SpvOpGroupNonUniformLogicalXor] = "bX.=",
    [SpvOpGroupNonUniformQuadBroadcast] = "aX=I",
    [SpvOpGroupNonUniformQuadSwap] = "aX=I",
    [SpvOpPtrEqual] = "B**",
    [SpvOpPtrNotEqual] = "B**",
    [SpvOpPtrDiff] = "I**",
};

static const Signature glsl[] = {
    [GLSLstd450Round] = "f=",
    [GLSLstd450RoundEven] = "f=",
    [GLSLstd450Trunc] = "f=",
    [GLSLstd450FAbs] = "f=",
    [GLSLstd450SAbs] = "ij",
    [GLSLstd450FSign] = "f=",
    [GLSLstd450SSign] = "ij",
    [GLSLstd450Floor] = "f=",
    [GLSLstd450Ceil] = "f=",
    [GLSLstd450Fract] = "f=",
    [GLSLstd450Radians] = "h=",
    [GLSLstd450Degrees] = "h=",
    [GLSLstd450Sin] = "h=",
    [GLSLstd450Cos] = "h=",
    [GLSLstd450Tan] = "h=",
    [GLSLstd450Asin] = "h=",
    [GLSLstd450Acos] = "h=",
    [GLSLstd450Atan] = "h=",
    [GLSLstd450Sinh] = "h=",
    [GLSLstd450Cosh] = "h=",
    [GLSLstd450Tanh] = "h=",
    [GLSLstd450Asinh] = "h=",
    [GLSLstd450Acosh] = "h=",
    [GLSLstd450Atanh] = "h=",
    [GLSLstd450Atan2] = "h==",
    [GLSLstd450Pow] = "h==",
    [GLSLstd450Exp] = "h=",
    [GLSLstd450Log] = "h=",
    [GLSLstd450Exp2] = "h=",
    [GLSLstd450Log2] = "h=",
    [GLSLstd450Sqrt] = "f=",
    [GLSLstd450InverseSqrt] = "f=",
    [GLSLstd450Determinant] = "Fm",
    [GLSLstd450MatrixInverse] = "m=",
    [GLSLstd450Modf] = "f=P",
    [GLSLstd450ModfStruct] = "se",
    [GLSLstd450FMin] = "f==",
    [GLSLstd450UMin] = "ijj",
    [GLSLstd450SMin] = "ijj",
    [GLSLstd450FMax] = "f==",
    [GLSLstd450UMax] = "ijj",
    [GLSLstd450SMax] = "ijj",
    [GLSLstd450FClamp] = "f===",
    [GLSLstd450UClamp] = "ijjj",
    [GLSLstd450SClamp] = "ijjj",
    [GLSLstd450FMix] = "f===",
    [GLSLstd450Step] = "f==",
    [GLSLstd450SmoothStep] = "f===",
    [GLSLstd450Fma] = "f===",
    [GLSLstd450Frexp] = "f=*",
    [GLSLstd450FrexpStruct] = "se",
    [GLSLstd450Ldexp] = "f=n",
    [GLSLstd450PackSnorm4x8] = "w4",
    [GLSLstd450PackUnorm4x8] = "w4",
    [GLSLstd450PackSnorm2x16] = "w2",
    [GLSLstd450PackUnorm2x16] = "w2",
    [GLSLstd450PackHalf2x16] = "w2",
    [GLSLstd450PackDouble2x32] = "Fi",
    [GLSLstd450UnpackSnorm2x16] = "2w",
    [GLSLstd450UnpackUnorm2x16] = "2w",
    [GLSLstd450UnpackHalf2x16] = "2w",
    [GLSLstd450UnpackSnorm4x8] = "4w",
    [GLSLstd450UnpackUnorm4x8] = "4w",
    [GLSLstd450UnpackDouble2x32] = "iF",
    [GLSLstd450Length] = "FC",
    [GLSLstd450Distance] = "FCp",
    [GLSLstd450Cross] = "v==",
    [GLSLstd450Normalize] = "f=",
    [GLSLstd450FaceForward] = "f===",
    [GLSLstd450Reflect] = "f==",
    [GLSLstd450Refract] = "f==F",
    [GLSLstd450FindILsb] = "ij",
    [GLSLstd450FindSMsb] = "ij",
    [GLSLstd450FindUMsb] = "ij",
    [GLSLstd450InterpolateAtCentroid] = "f.",
    [GLSLstd450InterpolateAtSample] = "f.w",
    [GLSLstd450InterpolateAtOffset] = "f.2",
    [GLSLstd450NMin] = "f==",
    [GLSLstd450NMax] = "f==",
    [GLSLstd450NClamp] = "f===",
};

static const struct {
    uint16_t op;
    char signature[14];
} extensions[] = {
    {SpvOpTraceRayKHR, ".Awwwww3x3x*"},
    {SpvOpExecuteCallableKHR, ".w*"},
    {SpvOpReportIntersectionKHR, "BxW"},
    {SpvOpRayQueryInitializeKHR, ".QAww3x3x"},
    {SpvOpRayQueryTerminateKHR, ".Q"},
    {SpvOpRayQueryGenerateIntersectionKHR, ".Qx"},
    {SpvOpRayQueryConfirmIntersectionKHR, ".Q"},
    {SpvOpRayQueryProceedKHR, "BQ"},
    {SpvOpRayQueryGetIntersectionTypeKHR, "wQw"},
    {SpvOpRayQueryGetIntersectionTKHR, "xQw"},
    {SpvOpRayQueryGetIntersectionInstanceCustomIndexKHR, "wQw"},
    {SpvOpRayQueryGetIntersectionInstanceIdKHR, "wQw"},
    {SpvOpRayQueryGetIntersectionGeometryIndexKHR, "wQw"},
    {SpvOpRayQueryGetIntersectionPrimitiveIndexKHR, "wQw"},
    {SpvOpRayQueryGetIntersectionBarycentricsKHR, "2Qw"},
    {SpvOpRayQueryGetIntersectionFrontFaceKHR, "BQw"},
    {SpvOpEmitMeshTasksEXT, ".WWW*"},
    {SpvOpSetMeshOutputsEXT, ".WW"},
    {SpvOpIsHelperInvocationEXT, "B"},
    {SpvOpAtomicFAddEXT, "f@MY="},
    {SpvOpAtomicFMinEXT, "f@MY="},
    {SpvOpAtomicFMaxEXT, "f@MY="},
};

/* The letters that relate an operand to the result. */
static bool fits_result(char letter, const Inst *type, const Inst *result)
{
    const Inst *scalar = component_type(type);
    switch (letter) {
    case '=':
        return type == result;
    case 'c':
        return type == component_type(arg(result, 0));
    case 'C':
        return scalar == result;
    case 'e':
        return type == arg(result, 0);
    case 'n':
        return scalar->op == SpvOpTypeInt && component_count(type) == component_count(result);
    case 'j':
        return is_numeric(type, SpvOpTypeInt, scalar_width(component_type(result)), component_count(result));
    case 'g':
        return scalar->op == SpvOpTypeFloat && component_count(type) == component_count(result);
    case 'P':
        return type->op == OP_TYPE_UNTYPED_POINTER || (type->op == SpvOpTypePointer && arg(type, 1) == result);
    default:
        return true;
    }
}

static bool fits(char letter, const Inst *type, const Inst *result, const Inst *previous)
{
    const Inst *scalar = component_type(type);
    bool is_float = scalar->op == SpvOpTypeFloat;
    bool is_int = scalar->op == SpvOpTypeInt;
    switch (letter) {
    case 'f':
        return is_float;
    case 'h':
        return is_float && scalar_width(scalar) <= 32;
    case 'F':
        return type->op == SpvOpTypeFloat;
    case 'v':
        return is_float && type != scalar;
    case 'm':
        return type->op == SpvOpTypeMatrix;
    case 'x':
        return is_numeric(type, SpvOpTypeFloat, 32, 1);
    case '2':
    case '3':
    case '4':
        return is_numeric(type, SpvOpTypeFloat, 32, (uint32_t)(letter - '0'));
    case 'i':
        return is_int;
    case 'u':
        return is_int && !literal(scalar, 1);
    case 'I':
        return type->op == SpvOpTypeInt;
    case 'U':
        return type->op == SpvOpTypeInt && !literal(type, 1);
    case 'w':
        return is_numeric(type, SpvOpTypeInt, 32, 1);
    case 'W':
        return is_numeric(type, SpvOpTypeInt, 32, 1) && !literal(type, 1);
    case 'q':
        return is_numeric(type, SpvOpTypeInt, 32, 4);
    case 'b':
        return scalar->op == SpvOpTypeBool;
    case 'B':
        return type->op == SpvOpTypeBool;
    case 'V':
        return scalar->op == SpvOpTypeBool && type != scalar;
    case 'N':
        return (is_int || is_float) && type == scalar;
    case 'a':
        return is_scalar_type(scalar);
    case 's':
        return type->op == SpvOpTypeStruct && type->count == 2;
    case '*':
        return is_pointer_type(type);
    case 'A':
        return type->op == SpvOpTypeAccelerationStructureKHR;
    case 'Q':
        return type->op == SpvOpTypePointer && arg(type, 1)->op == SpvOpTypeRayQueryKHR;
    case 'p':
        return type == previous;
    default:
        return !result || fits_result(letter, type, result);
    }
}

/* Extensions give the core instructions more types to work on, such as cooperative matrices and vectors of pointers. */
static bool is_extension_type(const Inst *type)
{
    return type && ((type->op > SpvOpTypeNamedBarrier && type->op != SpvOpTypeAccelerationStructureKHR &&
                     type->op != SpvOpTypeRayQueryKHR) ||
                    (type->op == SpvOpTypeVector && is_pointer_type(arg(type, 0))));
}

static bool has_extension_type(const Inst *inst)
{
    for_each_operand(operand, inst) {
        if (operand->def && operand->def->op != SpvOpExtInstImport && is_extension_type(operand->def->type))
            return true;
    }
    return is_extension_type(inst->type);
}

static void match(Validator *v, const Inst *inst, const char *signature, uint32_t first)
{
    if (inst->type && !fits(*signature, inst->type, NULL, NULL)) {
        REQUIRE(v, inst, has_extension_type(inst), "type-mismatch", "its result must be %s, not %s",
                meanings[(int)*signature], describe_type(v, inst->type));
        return;
    }
    const Inst *previous = NULL;
    for (uint32_t i = first; *++signature && i < inst->count; i++) {
        if (*signature == '.')
            continue;
        const Inst *type = value_type(v, inst, i);
        if (*signature == 'X')
            check_execution_scope(v, inst, i);
        else if (*signature == 'M')
            check_memory_scope(v, inst, i);
        else if (*signature == 'Y')
            check_semantics(v, inst, i);
        else if (*signature == '@')
            check_atomic_pointer(v, inst);
        else
            REQUIRE(v, inst, fits(*signature, type, inst->type, previous) || has_extension_type(inst), "type-mismatch",
                    "operand %u must be %s, not %s", i - first + 1, meanings[(int)*signature], describe_type(v, type));
        previous = type;
    }
}

void check_signature(Validator *v, const Inst *inst)
{
    if (inst->op == SpvOpExtInst) {
        if (arg(inst, 0)->set == SET_GLSL && literal(inst, 1) < COUNT_OF(glsl) && *glsl[literal(inst, 1)])
            match(v, inst, glsl[literal(inst, 1)], 2);
    } else if (inst->op < COUNT_OF(core)) {
        if (*core[inst->op])
            match(v, inst, core[inst->op], 0);
    } else {
        for (size_t i = 0; i < COUNT_OF(extensions); i++) {
            if (extensions[i].op == inst->op)
                match(v, inst, extensions[i].signature, 0);
        }
    }
}
