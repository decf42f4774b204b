/* The notation of identities, for the rule tables alone. Each macro makes a constant Term. */
#ifndef OPT_RULES_TERMS_H
#define OPT_RULES_TERMS_H

#include "opt/rules/pattern.h"

#define RULE(pattern, result)                                                                                          \
    {                                                                                                                  \
        .from = (pattern), .to = (result)                                                                              \
    }
#define RULE_IF(pattern, result, flags)                                                                                \
    {                                                                                                                  \
        .from = (pattern), .to = (result), .needs = (flags)                                                            \
    }
#define RULE_WHEN(pattern, result, flags, condition)                                                                   \
    {                                                                                                                  \
        .from = (pattern), .to = (result), .needs = (flags), .when = (condition)                                       \
    }

enum {
    ANY_ZERO = FLOAT_NO_SIGNED_ZERO,
    FINITE = FLOAT_NO_NAN | FLOAT_NO_INFINITY | FLOAT_NO_SIGNED_ZERO,
    REGROUP = FLOAT_REASSOCIATE | FLOAT_NO_SIGNED_ZERO,
    REGROUP_QUOTIENT = REGROUP | FLOAT_RECIPROCAL,
    DISTRIBUTE = REGROUP | FLOAT_TRANSFORM,
    APPROXIMATE = DISTRIBUTE | FINITE, /* equal as real numbers, wherever both are defined */
};

/* Any values, and any constants. */
#define X (&(const Term){.kind = TERM_VALUE, .slot = SLOT_X})
#define Y (&(const Term){.kind = TERM_VALUE, .slot = SLOT_Y})
#define Z (&(const Term){.kind = TERM_VALUE, .slot = SLOT_Z})
#define J (&(const Term){.kind = TERM_CONSTANT, .slot = SLOT_J})
#define K (&(const Term){.kind = TERM_CONSTANT, .slot = SLOT_K})
#define L (&(const Term){.kind = TERM_CONSTANT, .slot = SLOT_L})

#define N(value) (&(const Term){.kind = TERM_NUMBER, .number = (value)})
#define YES N(1)
#define NO N(0)
#define WIDTH (&(const Term){.kind = TERM_WIDTH})

#define OPERATION(rule_key, ...) (&(const Term){.key = (rule_key), .operands = {__VA_ARGS__}})

#define SNegate(...) OPERATION(SpvOpSNegate, __VA_ARGS__)
#define IAdd(...) OPERATION(SpvOpIAdd, __VA_ARGS__)
#define ISub(...) OPERATION(SpvOpISub, __VA_ARGS__)
#define IMul(...) OPERATION(SpvOpIMul, __VA_ARGS__)
#define UDiv(...) OPERATION(SpvOpUDiv, __VA_ARGS__)
#define SDiv(...) OPERATION(SpvOpSDiv, __VA_ARGS__)
#define UMod(...) OPERATION(SpvOpUMod, __VA_ARGS__)
#define SRem(...) OPERATION(SpvOpSRem, __VA_ARGS__)
#define SMod(...) OPERATION(SpvOpSMod, __VA_ARGS__)
#define Not(...) OPERATION(SpvOpNot, __VA_ARGS__)
#define BitwiseAnd(...) OPERATION(SpvOpBitwiseAnd, __VA_ARGS__)
#define BitwiseOr(...) OPERATION(SpvOpBitwiseOr, __VA_ARGS__)
#define BitwiseXor(...) OPERATION(SpvOpBitwiseXor, __VA_ARGS__)
#define BitReverse(...) OPERATION(SpvOpBitReverse, __VA_ARGS__)
#define ShiftLeftLogical(...) OPERATION(SpvOpShiftLeftLogical, __VA_ARGS__)
#define ShiftRightLogical(...) OPERATION(SpvOpShiftRightLogical, __VA_ARGS__)
#define ShiftRightArithmetic(...) OPERATION(SpvOpShiftRightArithmetic, __VA_ARGS__)

#define IEqual(...) OPERATION(SpvOpIEqual, __VA_ARGS__)
#define INotEqual(...) OPERATION(SpvOpINotEqual, __VA_ARGS__)
#define ULessThan(...) OPERATION(SpvOpULessThan, __VA_ARGS__)
#define ULessThanEqual(...) OPERATION(SpvOpULessThanEqual, __VA_ARGS__)
#define UGreaterThan(...) OPERATION(SpvOpUGreaterThan, __VA_ARGS__)
#define UGreaterThanEqual(...) OPERATION(SpvOpUGreaterThanEqual, __VA_ARGS__)
#define SLessThan(...) OPERATION(SpvOpSLessThan, __VA_ARGS__)
#define SLessThanEqual(...) OPERATION(SpvOpSLessThanEqual, __VA_ARGS__)
#define SGreaterThan(...) OPERATION(SpvOpSGreaterThan, __VA_ARGS__)
#define SGreaterThanEqual(...) OPERATION(SpvOpSGreaterThanEqual, __VA_ARGS__)

#define LogicalNot(...) OPERATION(SpvOpLogicalNot, __VA_ARGS__)
#define LogicalAnd(...) OPERATION(SpvOpLogicalAnd, __VA_ARGS__)
#define LogicalOr(...) OPERATION(SpvOpLogicalOr, __VA_ARGS__)
#define LogicalEqual(...) OPERATION(SpvOpLogicalEqual, __VA_ARGS__)
#define LogicalNotEqual(...) OPERATION(SpvOpLogicalNotEqual, __VA_ARGS__)
#define Select(...) OPERATION(SpvOpSelect, __VA_ARGS__)

#define FNegate(...) OPERATION(SpvOpFNegate, __VA_ARGS__)
#define FAdd(...) OPERATION(SpvOpFAdd, __VA_ARGS__)
#define FSub(...) OPERATION(SpvOpFSub, __VA_ARGS__)
#define FMul(...) OPERATION(SpvOpFMul, __VA_ARGS__)
#define FDiv(...) OPERATION(SpvOpFDiv, __VA_ARGS__)
#define VectorTimesScalar(...) OPERATION(SpvOpVectorTimesScalar, __VA_ARGS__)
#define Dot(...) OPERATION(SpvOpDot, __VA_ARGS__)
#define ConvertSToF(...) OPERATION(SpvOpConvertSToF, __VA_ARGS__)
#define ConvertUToF(...) OPERATION(SpvOpConvertUToF, __VA_ARGS__)

#define FOrdEqual(...) OPERATION(SpvOpFOrdEqual, __VA_ARGS__)
#define FOrdNotEqual(...) OPERATION(SpvOpFOrdNotEqual, __VA_ARGS__)
#define FOrdLessThan(...) OPERATION(SpvOpFOrdLessThan, __VA_ARGS__)
#define FOrdLessThanEqual(...) OPERATION(SpvOpFOrdLessThanEqual, __VA_ARGS__)
#define FOrdGreaterThan(...) OPERATION(SpvOpFOrdGreaterThan, __VA_ARGS__)
#define FOrdGreaterThanEqual(...) OPERATION(SpvOpFOrdGreaterThanEqual, __VA_ARGS__)
#define FUnordEqual(...) OPERATION(SpvOpFUnordEqual, __VA_ARGS__)
#define FUnordNotEqual(...) OPERATION(SpvOpFUnordNotEqual, __VA_ARGS__)
#define FUnordLessThan(...) OPERATION(SpvOpFUnordLessThan, __VA_ARGS__)
#define FUnordLessThanEqual(...) OPERATION(SpvOpFUnordLessThanEqual, __VA_ARGS__)
#define FUnordGreaterThan(...) OPERATION(SpvOpFUnordGreaterThan, __VA_ARGS__)
#define FUnordGreaterThanEqual(...) OPERATION(SpvOpFUnordGreaterThanEqual, __VA_ARGS__)

#define FAbs(...) OPERATION(GLSL_KEY(FAbs), __VA_ARGS__)
#define SAbs(...) OPERATION(GLSL_KEY(SAbs), __VA_ARGS__)
#define Floor(...) OPERATION(GLSL_KEY(Floor), __VA_ARGS__)
#define Ceil(...) OPERATION(GLSL_KEY(Ceil), __VA_ARGS__)
#define Trunc(...) OPERATION(GLSL_KEY(Trunc), __VA_ARGS__)
#define Fract(...) OPERATION(GLSL_KEY(Fract), __VA_ARGS__)
#define Cos(...) OPERATION(GLSL_KEY(Cos), __VA_ARGS__)
#define Pow(...) OPERATION(GLSL_KEY(Pow), __VA_ARGS__)
#define Exp2(...) OPERATION(GLSL_KEY(Exp2), __VA_ARGS__)
#define Sqrt(...) OPERATION(GLSL_KEY(Sqrt), __VA_ARGS__)
#define InverseSqrt(...) OPERATION(GLSL_KEY(InverseSqrt), __VA_ARGS__)
#define FMin(...) OPERATION(GLSL_KEY(FMin), __VA_ARGS__)
#define FMax(...) OPERATION(GLSL_KEY(FMax), __VA_ARGS__)
#define FClamp(...) OPERATION(GLSL_KEY(FClamp), __VA_ARGS__)
#define NMin(...) OPERATION(GLSL_KEY(NMin), __VA_ARGS__)
#define NMax(...) OPERATION(GLSL_KEY(NMax), __VA_ARGS__)
#define NClamp(...) OPERATION(GLSL_KEY(NClamp), __VA_ARGS__)
#define SMin(...) OPERATION(GLSL_KEY(SMin), __VA_ARGS__)
#define SMax(...) OPERATION(GLSL_KEY(SMax), __VA_ARGS__)
#define SClamp(...) OPERATION(GLSL_KEY(SClamp), __VA_ARGS__)
#define UMin(...) OPERATION(GLSL_KEY(UMin), __VA_ARGS__)
#define UMax(...) OPERATION(GLSL_KEY(UMax), __VA_ARGS__)
#define UClamp(...) OPERATION(GLSL_KEY(UClamp), __VA_ARGS__)
#define FMix(...) OPERATION(GLSL_KEY(FMix), __VA_ARGS__)
#define Fma(...) OPERATION(GLSL_KEY(Fma), __VA_ARGS__)
#define Length(...) OPERATION(GLSL_KEY(Length), __VA_ARGS__)
#define Distance(...) OPERATION(GLSL_KEY(Distance), __VA_ARGS__)
#define Normalize(...) OPERATION(GLSL_KEY(Normalize), __VA_ARGS__)

#endif
