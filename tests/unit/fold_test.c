#include "tests/unit/fold_test.h"

#include "opt/edit/edit.h"
#include "opt/fold/exact.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

#define assert_folds(expected, op, ...) ck_assert_ptr_eq(fold(op, (expected)->type, ARGS(__VA_ARGS__), NULL), expected)
#define assert_refuses(type, op, ...) ck_assert_ptr_null(fold(op, type, ARGS(__VA_ARGS__), NULL))
#define GLSL(name) SpvOpExtInst, ID(glsl_import()), LITERAL(GLSLstd450##name)
#define assert_glsl(expected, ...) assert_folds(expected, __VA_ARGS__)
#define assert_glsl_refuses(type, ...) assert_refuses(type, __VA_ARGS__)
#define F(...) ID(VALUE(F32, __VA_ARGS__))
#define I(...) ID(VALUE(I32, __VA_ARGS__))

static Inst *fold(uint32_t op, Inst *type, Args args, const Inst *origin)
{
    FloatRules rules = float_rules(&pass);
    return fold_constant(&pass, &rules, op, type, args, origin);
}

static Inst *glsl_import(void)
{
    Inst *import = ir_new(pass.module, SpvOpExtInstImport, NULL, 0);
    import->set = SET_GLSL;
    return import;
}

static Inst *matrix(Args columns)
{
    Inst *type =
        intern(pass.module, SpvOpTypeMatrix, NULL, ARGS(ID(columns.items[0].def->type), LITERAL(columns.count)));
    return intern(pass.module, SpvOpConstantComposite, type, columns);
}

static Inst *pair(Inst *first, Inst *second)
{
    Inst *type = ir_make(pass.module, SpvOpTypeStruct, NULL, ARGS(ID(first->type), ID(second->type)));
    return intern(pass.module, SpvOpConstantComposite, type, ARGS(ID(first), ID(second)));
}

static Inst *decorated(Args decoration)
{
    Inst *inst = ir_new(pass.module, SpvOpFAdd, type_of(F32), 0);
    edit_add_decoration(&pass, inst, decoration);
    return inst;
}

static void add_mode(Args operands)
{
    Inst *mode = ir_make(pass.module, SpvOpExecutionMode, NULL, ARGS(ID(&ir_new_function(pass.module)->def)));
    for (uint32_t i = 0; i < operands.count; i++)
        ir_append_operand(pass.module, mode, operands.items[i]);
    vec_push(pass.module->arena, pass.module->execution_modes, mode);
}

#define REFUSED 0xbad

typedef struct ScalarCase {
    uint32_t op;
    Kind kind;
    uint64_t a, b;
    uint64_t result;
    Kind result_kind;
} ScalarCase;

static const ScalarCase binary_cases[] = {
    {SpvOpIAdd, I8, 0x7f, 1, 0x80, I8},
    {SpvOpISub, U16, 0, 1, 0xffff, U16},
    {SpvOpIMul, I64, 0x100000001, 0x100000001, 0x200000001, I64},
    {SpvOpUDiv, I32, -1, 2, 0x7fffffff, I32},
    {SpvOpSDiv, U32, -7, 2, -3, U32},
    {SpvOpSRem, I32, -7, 3, -1, I32},
    {SpvOpSMod, I32, -7, 3, 2, I32},
    {SpvOpSMod, I16, 7, -3, -2, I16},
    {SpvOpUDiv, U32, 1, 0, REFUSED, U32},
    {SpvOpUMod, U32, 1, 0, REFUSED, U32},
    {SpvOpSDiv, I8, 0x80, -1, REFUSED, I8},
    {SpvOpSRem, I64, 0x8000000000000000, -1, REFUSED, I64},
    {SpvOpShiftRightArithmetic, U8, 0x80, 7, 0xff, U8},
    {SpvOpShiftRightLogical, I8, 0x80, 7, 1, I8},
    {SpvOpShiftLeftLogical, U64, 1, 63, 0x8000000000000000, U64},
    {SpvOpShiftLeftLogical, U32, 1, 32, REFUSED, U32},
    {SpvOpIEqual, U64, 0x100000005, 5, false, BOOL},
    {SpvOpSLessThan, U32, -1, 0, true, BOOL},
    {SpvOpULessThan, I16, -1, 0, false, BOOL},
    {SpvOpLogicalNotEqual, BOOL, true, false, true, BOOL},
    {SpvOpFAdd, F16, 0x6800, 0x3c00, 0x6800, F16}, /* 2048 + 1 is a tie */
    {SpvOpFAdd, F16, 0x6801, 0x3c00, 0x6802, F16},
    {SpvOpFMul, F16, 0x7bff, 0x4000, 0x7c00, F16},
    {SpvOpFMul, F16, 0x0003, 0x3800, 0x0002, F16},
    {SpvOpFAdd, F32, 0x4b800000, 0x3f800000, 0x4b800000, F32},
    {SpvOpFAdd, F64, 0x3fb999999999999a, 0x3fc999999999999a, 0x3fd3333333333334, F64},
    {SpvOpFSub, F32, 0x80000000, 0, 0x80000000, F32},
    {SpvOpFSub, F32, 0x7f800000, 0x7f800000, REFUSED, F32},
    {SpvOpFDiv, F32, 0x3f800000, 0, REFUSED, F32},
    {SpvOpFMod, F32, 0xbf800000, 0x40400000, 0x40000000, F32},
    {SpvOpFRem, F32, 0xbf800000, 0x40400000, 0xbf800000, F32},
    {SpvOpFMod, F32, 0x3f800000, 0x3dcccccd, REFUSED, F32}, /* 1 mod 0.1 is nearly 0.1, and 0 on devices */
    {SpvOpFOrdEqual, F32, 0x80000000, 0, true, BOOL},
    {SpvOpFOrdNotEqual, F32, 0x7fc00000, 0, false, BOOL},
    {SpvOpFUnordLessThan, F32, 0x7fc00000, 0, true, BOOL},
    {SpvOpFAdd, I32, 1, 2, REFUSED, I32},
    {SpvOpIAdd, F32, 1, 2, REFUSED, F32},
    {SpvOpAtomicIAdd, I32, 1, 2, REFUSED, I32},
};

static Inst *expected_of(const ScalarCase *test)
{
    return test->result == REFUSED ? NULL : bits_of(test->result_kind, test->result);
}

START_TEST(binary)
{
    const ScalarCase *test = &binary_cases[_i];
    Args args = ARGS(ID(bits_of(test->kind, test->a)), ID(bits_of(test->kind, test->b)));
    ck_assert_ptr_eq(fold(test->op, type_of(test->result_kind), args, NULL), expected_of(test));
}
END_TEST

/* Here `b` is a decoration: SATURATED, or ROUNDING and the mode. */
enum {
    SATURATED = 1,
    ROUNDING,
};

static const ScalarCase unary_cases[] = {
    {SpvOpSNegate, I64, 0x8000000000000000, 0, 0x8000000000000000, I64},
    {SpvOpBitReverse, U16, 1, 0, 0x8000, U16},
    {SpvOpBitCount, I8, -1, 0, 8, I32},
    {SpvOpSConvert, U8, 0x80, 0, -128, I64},
    {SpvOpUConvert, I8, 0x80, 0, 128, U32},
    {SpvOpSConvert, I32, -300, 0, -44, I8},
    {SpvOpSConvert, I32, -300, SATURATED, -128, I8},
    {SpvOpUConvert, U32, 300, SATURATED, 255, U8},
    {SpvOpSatConvertSToU, U32, -1, 0, 0, U32},
    {SpvOpSatConvertUToS, U32, -1, 0, 0x7fffffff, U32},
    {SpvOpConvertUToF, U64, 0x8000008000000001, 0, 0x5f000001, F32}, /* rounding to a double first would make a tie */
    {SpvOpConvertSToF, I64, 0x8000000000000000, 0, 0xc3e0000000000000, F64},
    {SpvOpConvertSToF, I32, -0x1000001, ROUNDING + SpvFPRoundingModeRTN, 0xcb800001, F32},
    {SpvOpConvertFToS, F32, 0xcf000000, 0, 0x80000000, I32},
    {SpvOpConvertFToS, F32, 0x4f000000, 0, REFUSED, I32},
    {SpvOpConvertFToS, F32, 0x4f000000, SATURATED, 0x7fffffff, I32},
    {SpvOpConvertFToS, F32, 0x7fc00000, SATURATED, 0, I32},
    {SpvOpConvertFToS, F32, 0x40200000, ROUNDING + SpvFPRoundingModeRTE, 2, I32},
    {SpvOpConvertFToS, F32, 0x40200000, ROUNDING + SpvFPRoundingModeRTP, 3, I32},
    {SpvOpConvertFToU, F32, 0xbf000000, 0, 0, U32},
    {SpvOpConvertFToU, F32, 0xbf800000, 0, REFUSED, U32},
    {SpvOpFConvert, F32, 0x477ff000, 0, 0x7c00, F16},
    {SpvOpFConvert, F32, 0x477ff000, ROUNDING + SpvFPRoundingModeRTZ, 0x7bff, F16},
    {SpvOpFConvert, F32, 0x33000000, 0, 0, F16},
    {SpvOpFConvert, F32, 0x00000001, ROUNDING + SpvFPRoundingModeRTP, 1, F16},
    {SpvOpQuantizeToF16, F32, 0x3f800001, 0, 0x3f800000, F32},
    {SpvOpIsNormal, F16, 1, 0, false, BOOL},
    {SpvOpBitcast, U32, 0x7fa00001, 0, 0x7fa00001, F32},
};

START_TEST(unary)
{
    const ScalarCase *test = &unary_cases[_i];
    const Inst *origin = NULL;
    if (test->b == SATURATED)
        origin = decorated(ARGS(LITERAL(SpvDecorationSaturatedConversion)));
    else if (test->b)
        origin = decorated(ARGS(LITERAL(SpvDecorationFPRoundingMode), LITERAL(test->b - ROUNDING)));
    Args args = ARGS(ID(bits_of(test->kind, test->a)));
    ck_assert_ptr_eq(fold(test->op, type_of(test->result_kind), args, origin), expected_of(test));
}
END_TEST

START_TEST(every_half_survives_a_round_trip)
{
    uint32_t wrong = 0;
    for (uint64_t bits = 0; bits <= 0xffff; bits++)
        wrong += (bits & 0x7fff) <= 0x7c00 && float_encode(16, float_decode(16, bits), SpvFPRoundingModeRTE) != bits;
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(bit_fields_and_pairs)
{
    assert_folds(VALUE(I32, -1, 2), SpvOpBitFieldSExtract, I(0xf0, 0x20), I(4), I(4));
    assert_folds(VALUE(I32, 0xf1f), SpvOpBitFieldInsert, I(0xfff), I(0x21), I(4), I(4));
    assert_folds(VALUE(I32, 0), SpvOpBitFieldUExtract, I(-1), I(32), I(0));
    assert_refuses(type_of(I32), SpvOpBitFieldUExtract, I(1), I(30), I(3));
    Inst *all = bits_of(U64, UINT64_MAX);
    Inst *expected = pair(bits_of(U64, 1), bits_of(U64, UINT64_MAX - 1));
    assert_folds(expected, SpvOpUMulExtended, ID(all), ID(all));
    expected = pair(VALUE(I32, -6), VALUE(I32, -1));
    assert_folds(expected, SpvOpSMulExtended, I(-2), I(3));
    expected = pair(VALUE(I32, 1, 3), VALUE(I32, 1, 0));
    assert_folds(expected, SpvOpIAddCarry, I(-1, 1), I(2, 2));
    expected = pair(VALUE(F32, 0.75), VALUE(I32, -1));
    assert_glsl(expected, GLSL(FrexpStruct), F(0.375));
}
END_TEST

START_TEST(composites)
{
    Inst *vector = VALUE(F32, 1, 2, 3), *zero = constant_zero(pass.module, vector->type);
    assert_folds(vector, SpvOpCompositeConstruct, F(1, 2), F(3));
    assert_folds(vector, SpvOpVectorShuffle, F(9, 2), F(3, 1), LITERAL(3), LITERAL(1), LITERAL(2));
    assert_refuses(vector->type, SpvOpVectorShuffle, F(9, 2), F(3, 1), LITERAL(3), LITERAL(1), LITERAL(UINT32_MAX));
    assert_folds(VALUE(F32, 0, 5, 0), SpvOpVectorInsertDynamic, ID(zero), F(5), I(1));
    assert_refuses(type_of(F32), SpvOpVectorExtractDynamic, ID(vector), I(3));
    assert_folds(VALUE(F32, 1, 0, 3), SpvOpSelect, ID(VALUE(BOOL, 1, 0, 1)), ID(vector), ID(zero));
    assert_folds(VALUE(F32, 0, 0, 0), SpvOpCopyObject, ID(zero));
    assert_folds(VALUE(BOOL, 0), SpvOpAll, ID(VALUE(BOOL, 1, 0)));
    assert_folds(VALUE(U16, 1, 2, 3, 4), SpvOpBitcast, I(0x20001, 0x40003));
    assert_folds(bits_of(U64, 0x200000001), SpvOpBitcast, I(1, 2));

    Inst *whole = pair(VALUE(I32, 0), VALUE(F32, 0, 7));
    assert_folds(whole, SpvOpCompositeInsert, F(7), ID(constant_zero(pass.module, whole->type)), LITERAL(1),
                 LITERAL(1));
    assert_folds(VALUE(F32, 7), SpvOpCompositeExtract, ID(whole), LITERAL(1), LITERAL(1));
    assert_refuses(type_of(F32), SpvOpFNegate, ID(constant_undef(pass.module, type_of(F32))));
}
END_TEST

START_TEST(matrices)
{
    Inst *wide = matrix(ARGS(F(1, 2), F(3, 4), F(5, 6))), *tall = matrix(ARGS(F(1, 3, 5), F(2, 4, 6)));
    assert_folds(tall, SpvOpTranspose, ID(wide));
    assert_folds(VALUE(F32, 531, 642), SpvOpMatrixTimesVector, ID(wide), F(1, 10, 100));
    assert_folds(VALUE(F32, 21, 43, 65), SpvOpVectorTimesMatrix, F(1, 10), ID(wide));
    assert_folds(matrix(ARGS(F(35, 44), F(44, 56))), SpvOpMatrixTimesMatrix, ID(wide), ID(tall));
    assert_folds(matrix(ARGS(F(3, 6), F(4, 8), F(5, 10))), SpvOpOuterProduct, F(1, 2), F(3, 4, 5));
    assert_folds(VALUE(F32, 11), SpvOpDot, F(1, 2), F(3, 4));
    Inst *square = matrix(ARGS(F(1, 2, 3), F(2, 5, 4), F(5, 6, 22)));
    assert_glsl(VALUE(F32, -1), GLSL(Determinant), ID(square));
    assert_glsl(matrix(ARGS(F(-86, 26, 7), F(24, -7, -2), F(13, -4, -1))), GLSL(MatrixInverse), ID(square));
    Inst *singular = matrix(ARGS(F(1, 2), F(2, 4)));
    assert_glsl_refuses(singular->type, GLSL(MatrixInverse), ID(singular));
}
END_TEST

START_TEST(glsl_functions)
{
    assert_glsl(VALUE(I32, -1, 0, 30), GLSL(FindSMsb), I(-1, -2, 0x7fffffff));
    assert_glsl(VALUE(I32, -3, 4), GLSL(SClamp), I(-9, 9), I(-3, -3), I(4, 4));
    assert_glsl(VALUE(I32, 4), GLSL(UMin), I(-9), I(4));
    assert_glsl(VALUE(F32, 2, -4, -0.0), GLSL(RoundEven), F(2.5, -3.5, -0.5));
    assert_glsl(VALUE(F32, 3), GLSL(NMin), F(NAN), F(3));
    assert_glsl(VALUE(F32, 0.15625), GLSL(SmoothStep), F(0), F(4), F(1));
    assert_glsl(VALUE(F32, 3), GLSL(FMix), F(2), F(6), F(0.25));
    assert_glsl(VALUE(F32, 24), GLSL(Ldexp), F(3), I(3));
    assert_glsl(VALUE(F32, 1000, 0, 0.5), GLSL(Pow), F(10, 0, 4), F(3, 2, -0.5));
    assert_glsl(VALUE(F32, 5), GLSL(Distance), F(1, 1), F(4, 5));
    assert_glsl(VALUE(F32, 0.6, 0.8), GLSL(Normalize), F(3, 4));
    assert_glsl(VALUE(F32, -3, 6, -3), GLSL(Cross), F(1, 2, 3), F(4, 5, 6));
    assert_glsl(VALUE(F32, 1, 2), GLSL(Reflect), F(1, -2), F(0, 1));
    assert_glsl(VALUE(F32, 0, 0), GLSL(Refract), F(1, 0), F(0, 1), F(2));
    assert_glsl(bits_of(U32, 0x20007f81), GLSL(PackSnorm4x8), F(-2, 1, 0, 0.25));
    assert_glsl(VALUE(F32, -1, 1), GLSL(UnpackSnorm2x16), I(0x7fff8000));
    assert_glsl(bits_of(U32, 0xc0003c00), GLSL(PackHalf2x16), F(1, -2));
    assert_glsl(VALUE(F64, 1), GLSL(PackDouble2x32), I(0, 0x3ff00000));
}
END_TEST

START_TEST(undefined_glsl_results_are_refused)
{
    Inst *type = type_of(F32);
    assert_glsl_refuses(type, GLSL(Pow), F(-2), F(2));
    assert_glsl_refuses(type, GLSL(Pow), F(0), F(0));
    assert_glsl_refuses(type, GLSL(Log), F(0));
    assert_glsl_refuses(type, GLSL(Sqrt), F(-1));
    assert_glsl_refuses(type, GLSL(Asin), F(2));
    assert_glsl_refuses(type, GLSL(Atan2), F(0), F(0));
    assert_glsl_refuses(type, GLSL(Round), F(2.5));
    assert_glsl_refuses(type, GLSL(FMin), F(NAN), F(1));
    assert_glsl_refuses(type, GLSL(FClamp), F(0), F(2), F(1));
    assert_glsl_refuses(type, GLSL(SmoothStep), F(1), F(1), F(1));
    assert_glsl_refuses(type, GLSL(Normalize), F(0));
    assert_glsl_refuses(type_of(F64), GLSL(Sin), ID(VALUE(F64, 1)));
}
END_TEST

static const struct {
    uint32_t number;
    double (*reference)(double);
} transcendentals[] = {
    {GLSLstd450Sin, sin},     {GLSLstd450Cos, cos},     {GLSLstd450Tan, tan},   {GLSLstd450Asin, asin},
    {GLSLstd450Acos, acos},   {GLSLstd450Atan, atan},   {GLSLstd450Sinh, sinh}, {GLSLstd450Cosh, cosh},
    {GLSLstd450Tanh, tanh},   {GLSLstd450Asinh, asinh}, {GLSLstd450Exp, exp},   {GLSLstd450Exp2, exp2},
    {GLSLstd450Acosh, acosh}, {GLSLstd450Atanh, atanh}, {GLSLstd450Log, log},   {GLSLstd450Log2, log2},
};

/* Any libm's double is good enough to tell the nearest float. */
START_TEST(series_give_the_nearest_float)
{
    Inst *import = glsl_import();
    for (uint64_t bits = 1; bits <= UINT32_MAX; bits += 400009) {
        double x = float_decode(32, bits), exact = transcendentals[_i].reference(x);
        bool is_huge_angle = transcendentals[_i].number <= GLSLstd450Tan && fabs(x) > 65536;
        Args args = ARGS(ID(import), LITERAL(transcendentals[_i].number), ID(bits_of(F32, bits)));
        Inst *expected = isnan(exact) || is_huge_angle ? NULL : number(F32, exact);
        if (fold(SpvOpExtInst, type_of(F32), args, NULL) != expected)
            ck_abort_msg("wrong for %a", x);
    }
}
END_TEST

START_TEST(float_modes_hold_for_their_width)
{
    add_mode(ARGS(LITERAL(SpvExecutionModeRoundingModeRTZ), LITERAL(32)));
    add_mode(ARGS(LITERAL(SpvExecutionModeDenormFlushToZero), LITERAL(16)));
    assert_refuses(type_of(F32), SpvOpFAdd, F(1), F(0.1));
    assert_refuses(type_of(F32), SpvOpConvertSToF, I(0x1000003));
    assert_folds(VALUE(F32, 3), SpvOpConvertSToF, I(3));
    assert_folds(VALUE(F16, 3), SpvOpFAdd, ID(VALUE(F16, 1)), ID(VALUE(F16, 2)));
    assert_refuses(type_of(F16), SpvOpFMul, ID(bits_of(F16, 0x0400)), ID(VALUE(F16, 0.5)));
    assert_refuses(type_of(BOOL), SpvOpFOrdEqual, ID(bits_of(F16, 1)), ID(VALUE(F16, 0)));
}
END_TEST

START_TEST(strict_float_folds_only_what_is_correctly_rounded)
{
    options.strict_float = true;
    assert_folds(VALUE(F32, 3), SpvOpFAdd, F(1), F(2));
    assert_glsl_refuses(type_of(F32), GLSL(Sin), F(1));
    assert_refuses(type_of(F32), SpvOpDot, F(1, 2), F(3, 4));
}
END_TEST

START_TEST(storage_only_and_foreign_types_get_no_constants)
{
    Inst *bfloat = intern(pass.module, SpvOpTypeFloat, NULL, ARGS(LITERAL(16), LITERAL(0)));
    assert_refuses(bfloat, SpvOpFConvert, F(1));
    assert_refuses(type_of(F32), SpvOpFConvert, ID(constant_scalar(pass.module, bfloat, 0x3f80)));
    pass.module->capabilities.count = 0;
    assert_refuses(type_of(F16), SpvOpFConvert, F(1));
    assert_refuses(type_of(I8), SpvOpSConvert, I(1));
}
END_TEST

static uint32_t freedoms_of(const Inst *inst)
{
    FloatRules rules = float_rules(&pass);
    return float_freedoms(&rules, inst);
}

START_TEST(freedoms_follow_modes_and_decorations)
{
    Inst *plain = ir_new(pass.module, SpvOpFAdd, type_of(F32), 0);
    Inst *comparison = ir_make(pass.module, SpvOpFOrdEqual, type_of(BOOL), ARGS(F(1), F(2)));
    ck_assert_uint_eq(freedoms_of(plain), FLOAT_ALL_FREEDOMS);
    ck_assert_uint_eq(freedoms_of(decorated(ARGS(LITERAL(SpvDecorationNoContraction)))), 0);
    add_mode(ARGS(LITERAL(SpvExecutionModeSignedZeroInfNanPreserve), LITERAL(32)));
    ck_assert_uint_eq(freedoms_of(comparison), FLOAT_RECIPROCAL | FLOAT_CONTRACT | FLOAT_REASSOCIATE | FLOAT_TRANSFORM);
    ck_assert_uint_eq(freedoms_of(ir_new(pass.module, SpvOpFAdd, type_of(F16), 0)), FLOAT_ALL_FREEDOMS);
    enum {
        FAST_MATH_DEFAULT = 6028
    };
    add_mode(ARGS(LITERAL(FAST_MATH_DEFAULT), ID(type_of(F32)), I(SpvFPFastMathModeAllowRecipMask)));
    ck_assert_uint_eq(freedoms_of(plain), FLOAT_RECIPROCAL);
}
END_TEST

START_TEST(kernels_and_invariant_outputs_have_no_freedoms)
{
    Inst *flagged = decorated(ARGS(LITERAL(SpvDecorationFPFastMathMode), LITERAL(SpvFPFastMathModeNSZMask)));
    add_capability(SpvCapabilityKernel);
    ck_assert_uint_eq(freedoms_of(ir_new(pass.module, SpvOpFAdd, type_of(F32), 0)), 0);
    ck_assert_uint_eq(freedoms_of(flagged), FLOAT_NO_SIGNED_ZERO);
    Inst *output = ir_make(pass.module, SpvOpVariable, type_pointer(pass.module, SpvStorageClassOutput, type_of(F32)),
                           ARGS(LITERAL(SpvStorageClassOutput)));
    edit_add_decoration(&pass, output, ARGS(LITERAL(SpvDecorationInvariant)));
    ir_add_global(pass.module, output);
    ck_assert_uint_eq(freedoms_of(flagged), 0);
}
END_TEST

/* Near 1, with a random count of its last bits clear, so that ties and exact results are common. */
static double random_double(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    uint64_t cleared = (*state >> 4) % 53;
    double value = ldexp((double)(*state >> 11 >> cleared << cleared), (int)((*state >> 24) % 120) - 113);
    return *state >> 40 & 1 ? -value : value;
}

static bool have_same_bits(double a, double b)
{
    return (a == b && !signbit(a) == !signbit(b)) || (isnan(a) && isnan(b));
}

START_TEST(exact_functions_agree_with_glibc)
{
    static const double special[] = {0,    -0.0,       1,        -1,      0.49999999999999994,
                                     -2.5, 0x1p52 + 1, 0x1p-400, 0x1p400, INFINITY};
    size_t count = COUNT_OF(special);
    uint64_t state = 1;
    size_t wrong = 0;
    for (size_t i = 0; i < 300000; i++) {
        bool is_special = i < count * count * count;
        double x = is_special ? special[i % count] : random_double(&state);
        double y = is_special ? special[i / count % count] : random_double(&state);
        double z = is_special ? special[i / count / count] : i % 4 ? random_double(&state) : -(x * y);
        double fused = 0;
        wrong += !exact_fma(x, y, z, &fused) || !have_same_bits(fused, fma(x, y, z));
        wrong += !have_same_bits(exact_round(x), round(x));
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert(!exact_fma(0x1p1000, 2, 1, &(double){0}));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("fold");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_table_test(tests, binary, binary_cases);
    add_table_test(tests, unary, unary_cases);
    add_table_test(tests, series_give_the_nearest_float, transcendentals);
    tcase_add_test(tests, every_half_survives_a_round_trip);
    tcase_add_test(tests, bit_fields_and_pairs);
    tcase_add_test(tests, exact_functions_agree_with_glibc);
    tcase_add_test(tests, composites);
    tcase_add_test(tests, matrices);
    tcase_add_test(tests, glsl_functions);
    tcase_add_test(tests, undefined_glsl_results_are_refused);
    tcase_add_test(tests, float_modes_hold_for_their_width);
    tcase_add_test(tests, strict_float_folds_only_what_is_correctly_rounded);
    tcase_add_test(tests, storage_only_and_foreign_types_get_no_constants);
    tcase_add_test(tests, freedoms_follow_modes_and_decorations);
    tcase_add_test(tests, kernels_and_invariant_outputs_have_no_freedoms);
    return run_tests("fold", tests);
}
