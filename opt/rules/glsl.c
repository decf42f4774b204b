/* GLSL.std.450. A result can use the set only if its pattern does, since the module may not import it.
 *
 * No rule removes the only minimum or maximum on a value's way, since authors use those to get rid of NaN. */
#include "opt/rules/terms.h"

/* A clamp is undefined if its bounds are out of order, and a minimum of a maximum is not. */
#define BOUNDS(Min, Max, Clamp, AtMost, flags)                                                                         \
    RULE(Min(X, X), X), RULE(Max(X, X), X), RULE_IF(Min(Min(X, J), K), Min(X, Min(J, K)), flags),                      \
        RULE_IF(Max(Max(X, J), K), Max(X, Max(J, K)), flags),                                                          \
        RULE_WHEN(Min(Max(X, J), K), Clamp(X, J, K), (flags) | IF_SMALLER, AtMost(J, K)),                              \
        RULE_WHEN(Max(Min(X, K), J), Clamp(X, J, K), (flags) | IF_SMALLER, AtMost(J, K)),                              \
        RULE_WHEN(Max(Clamp(X, J, K), L), Clamp(X, J, K), flags, AtMost(L, J)),                                        \
        RULE_WHEN(Min(Clamp(X, J, K), L), Clamp(X, J, K), flags, AtMost(K, L)),                                        \
        RULE_WHEN(Clamp(Max(X, L), J, K), Clamp(X, J, K), flags, AtMost(L, J)),                                        \
        RULE_WHEN(Clamp(Min(X, L), J, K), Clamp(X, J, K), flags, AtMost(K, L)),                                        \
        RULE(Clamp(Clamp(X, Y, Z), Y, Z), Clamp(X, Y, Z))

const Rule glsl_rules[] = {
    BOUNDS(FMin, FMax, FClamp, FOrdLessThanEqual, FLOAT_NO_NAN | ANY_ZERO),
    BOUNDS(NMin, NMax, NClamp, FOrdLessThanEqual, FLOAT_NO_NAN | ANY_ZERO),
    BOUNDS(SMin, SMax, SClamp, SLessThanEqual, 0),
    BOUNDS(UMin, UMax, UClamp, ULessThanEqual, 0),
    RULE(UMax(X, N(0)), X),
    RULE(UMin(X, N(0)), N(0)),

    RULE(SAbs(SAbs(X)), SAbs(X)),
    RULE(SAbs(SNegate(X)), SAbs(X)),
    RULE(FAbs(FAbs(X)), FAbs(X)),
    RULE(FAbs(FNegate(X)), FAbs(X)),
    RULE(FAbs(Length(X)), Length(X)),
    RULE(FMul(FAbs(X), FAbs(X)), FMul(X, X)),
    RULE(Cos(FNegate(X)), Cos(X)),
    RULE(Cos(FAbs(X)), Cos(X)),

    RULE(Floor(Floor(X)), Floor(X)),
    RULE(Ceil(Ceil(X)), Ceil(X)),
    RULE(Trunc(Trunc(X)), Trunc(X)),
    RULE(Floor(ConvertSToF(X)), ConvertSToF(X)),
    RULE(Floor(ConvertUToF(X)), ConvertUToF(X)),
    RULE_IF(FSub(X, Floor(X)), Fract(X), APPROXIMATE | IF_SMALLER),

    RULE_IF(Pow(X, N(1)), X, APPROXIMATE),
    RULE_IF(Pow(X, N(2)), FMul(X, X), APPROXIMATE),
    RULE_IF(Pow(X, N(0.5F)), Sqrt(X), APPROXIMATE),
    RULE_IF(Pow(X, N(-1)), FDiv(N(1), X), APPROXIMATE),
    RULE_IF(Pow(N(2), X), Exp2(X), APPROXIMATE),
    RULE_IF(FDiv(N(1), Sqrt(X)), InverseSqrt(X), APPROXIMATE),
    RULE_IF(FDiv(N(1), InverseSqrt(X)), Sqrt(X), APPROXIMATE),

    RULE_IF(FMix(X, Y, N(0)), X, FINITE),
    RULE_IF(FMix(X, Y, N(1)), Y, FINITE),
    RULE_IF(FMix(X, X, Y), X, APPROXIMATE),
    RULE_IF(FMix(N(0), X, Y), FMul(X, Y), FINITE),

    RULE_IF(Fma(X, Y, N(0)), FMul(X, Y), ANY_ZERO),
    RULE(Fma(X, N(1), Y), FAdd(X, Y)),
    RULE(Fma(N(1), X, Y), FAdd(X, Y)),
    RULE_IF(Fma(X, N(0), Y), Y, FINITE),
    RULE_IF(Fma(N(0), X, Y), Y, FINITE),

    RULE(Length(FNegate(X)), Length(X)),
    RULE(Length(FAbs(X)), Length(X)),
    RULE_IF(Length(FSub(X, Y)), Distance(X, Y), APPROXIMATE | IF_SMALLER),
    RULE_IF(Distance(X, N(0)), Length(X), APPROXIMATE),
    RULE_IF(Sqrt(Dot(X, X)), Length(X), APPROXIMATE | IF_SMALLER),
    RULE_IF(Normalize(Normalize(X)), Normalize(X), APPROXIMATE),
    RULE_IF(VectorTimesScalar(X, InverseSqrt(Dot(X, X))), Normalize(X), APPROXIMATE | IF_SMALLER),
    {0},
};
