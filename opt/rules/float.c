/* Float arithmetic. Vulkan allows any identity of real numbers, but one rounding more or less can take a value out of
 * the domain of a logarithm, a root or a division. So constants are regrouped only where every bit of the result stays,
 * which is where one of them is a power of two that merely scales. Sums are never regrouped.
 *
 * Products and sums are never fused here: the driver knows better where that pays. */
#include "opt/rules/terms.h"

#define Scale VectorTimesScalar

const Rule float_arithmetic_rules[] = {
    RULE(FNegate(FNegate(X)), X),
    RULE_IF(FNegate(FSub(X, Y)), FSub(Y, X), ANY_ZERO | IF_SMALLER),
    RULE_IF(FNegate(FAdd(X, K)), FSub(FNegate(K), X), ANY_ZERO | IF_SMALLER),
    RULE_IF(FNegate(FMul(X, K)), FMul(X, FNegate(K)), IF_SMALLER),
    RULE_IF(FNegate(Scale(X, K)), Scale(X, FNegate(K)), IF_SMALLER),
    RULE_IF(FNegate(FDiv(X, K)), FDiv(X, FNegate(K)), IF_SMALLER),
    RULE_IF(FNegate(FDiv(K, X)), FDiv(FNegate(K), X), IF_SMALLER),

    RULE_IF(FAdd(X, N(0)), X, ANY_ZERO),
    RULE(FAdd(X, FNegate(Y)), FSub(X, Y)),
    RULE(FAdd(X, FMul(FNegate(Y), Z)), FSub(X, FMul(Y, Z))),

    RULE_IF(FSub(X, N(0)), X, ANY_ZERO),
    RULE_IF(FSub(N(0), X), FNegate(X), ANY_ZERO),
    RULE_IF(FSub(X, X), N(0), FINITE),
    RULE(FSub(X, FNegate(Y)), FAdd(X, Y)),
    RULE(FSub(FNegate(X), K), FSub(FNegate(K), X)),

    RULE(FMul(X, N(1)), X),
    RULE(FMul(X, N(-1)), FNegate(X)),
    RULE_IF(FMul(X, N(0)), N(0), FINITE),
    RULE(FMul(FNegate(X), FNegate(Y)), FMul(X, Y)),
    RULE(FMul(FNegate(X), K), FMul(X, FNegate(K))),
    RULE(FMul(FMul(FNegate(X), Y), K), FMul(FMul(X, Y), FNegate(K))),
    RULE_IF(FMul(FMul(X, J), K), FMul(X, FMul(J, K)), REGROUP),
    RULE_IF(FMul(Scale(X, J), K), FMul(X, Scale(K, J)), REGROUP),
    RULE_IF(FMul(Scale(J, X), K), Scale(FMul(J, K), X), REGROUP),
    RULE_IF(FMul(FDiv(J, X), L), FDiv(FMul(J, L), X), REGROUP_QUOTIENT | IF_POWER_OF_TWO | IF_SMALLER),
    RULE_IF(FMul(FAdd(FMul(X, J), K), L), FAdd(FMul(X, FMul(J, L)), FMul(K, L)), DISTRIBUTE | IF_POWER_OF_TWO),

    RULE(Scale(X, N(1)), X),
    RULE(Scale(X, N(-1)), FNegate(X)),
    RULE_IF(Scale(X, N(0)), N(0), FINITE),
    RULE_IF(Scale(N(0), X), N(0), FINITE),
    RULE(Scale(FNegate(X), K), Scale(X, FNegate(K))),
    RULE(Scale(K, FNegate(X)), Scale(FNegate(K), X)),
    RULE_IF(Scale(Scale(X, J), K), Scale(X, FMul(J, K)), REGROUP),
    RULE_IF(Scale(Scale(J, X), K), Scale(Scale(J, K), X), REGROUP),
    RULE_IF(Scale(FMul(X, J), K), FMul(X, Scale(J, K)), REGROUP),
    RULE_IF(Scale(J, FMul(X, K)), Scale(Scale(J, K), X), REGROUP | IF_SMALLER),

    RULE(FDiv(X, N(1)), X),
    RULE(FDiv(X, N(-1)), FNegate(X)),
    RULE_IF(FDiv(X, L), FMul(X, FDiv(N(1), L)), FLOAT_RECIPROCAL | IF_POWER_OF_TWO),
    RULE_IF(FDiv(N(0), X), N(0), FINITE),
    RULE(FDiv(FNegate(X), FNegate(Y)), FDiv(X, Y)),
    RULE(FDiv(FNegate(X), K), FDiv(X, FNegate(K))),
    RULE(FDiv(K, FNegate(X)), FDiv(FNegate(K), X)),
    RULE_IF(FDiv(FMul(X, J), K), FMul(X, FDiv(J, K)), REGROUP_QUOTIENT),
    RULE_IF(FDiv(Scale(X, J), K), FMul(X, Scale(FDiv(N(1), K), J)), REGROUP_QUOTIENT | IF_SMALLER),
    RULE_IF(FDiv(FDiv(X, J), K), FDiv(X, FMul(J, K)), REGROUP_QUOTIENT),
    RULE_IF(FDiv(FDiv(J, X), K), FDiv(FDiv(J, K), X), REGROUP_QUOTIENT),
    RULE_IF(FDiv(K, FMul(X, J)), FDiv(FDiv(K, J), X), REGROUP_QUOTIENT),

    RULE_IF(Dot(X, N(0)), N(0), FINITE),
    RULE(Dot(FNegate(X), FNegate(Y)), Dot(X, Y)),
    RULE(Dot(FNegate(X), K), Dot(X, FNegate(K))),
    RULE_IF(Dot(FMul(X, J), K), Dot(X, FMul(J, K)), REGROUP),
    RULE_IF(Dot(Scale(X, J), K), Dot(X, Scale(K, J)), REGROUP),
    RULE_IF(Dot(FMul(X, Y), N(1)), Dot(X, Y), REGROUP | IF_SMALLER),
    {0},
};
