/* Booleans, comparisons and selects. */
#include "opt/rules/terms.h"

#define OPPOSITES(Test, Opposite)                                                                                      \
    RULE_IF(LogicalNot(Test(X, Y)), Opposite(X, Y), IF_SMALLER),                                                       \
        RULE_IF(LogicalNot(Opposite(X, Y)), Test(X, Y), IF_SMALLER)

/* Front ends keep booleans in memory as numbers, and convert them back by comparing. */
#define TESTS_CHOICE(Test) RULE(Test(Select(X, J, K), L), Select(X, Test(J, L), Test(K, L)))

const Rule logic_rules[] = {
    RULE(LogicalNot(LogicalNot(X)), X),
    OPPOSITES(IEqual, INotEqual),
    OPPOSITES(ULessThan, UGreaterThanEqual),
    OPPOSITES(UGreaterThan, ULessThanEqual),
    OPPOSITES(SLessThan, SGreaterThanEqual),
    OPPOSITES(SGreaterThan, SLessThanEqual),
    OPPOSITES(LogicalEqual, LogicalNotEqual),
    OPPOSITES(FOrdEqual, FUnordNotEqual),
    OPPOSITES(FOrdNotEqual, FUnordEqual),
    OPPOSITES(FOrdLessThan, FUnordGreaterThanEqual),
    OPPOSITES(FOrdGreaterThanEqual, FUnordLessThan),
    OPPOSITES(FOrdGreaterThan, FUnordLessThanEqual),
    OPPOSITES(FOrdLessThanEqual, FUnordGreaterThan),

    RULE(LogicalAnd(X, YES), X),
    RULE(LogicalAnd(X, NO), NO),
    RULE(LogicalAnd(X, X), X),
    RULE(LogicalAnd(X, LogicalNot(X)), NO),
    RULE(LogicalAnd(X, LogicalOr(X, Y)), X),
    RULE(LogicalAnd(X, LogicalAnd(X, Y)), LogicalAnd(X, Y)),
    RULE(LogicalAnd(LogicalNot(X), LogicalNot(Y)), LogicalNot(LogicalOr(X, Y))),

    RULE(LogicalOr(X, NO), X),
    RULE(LogicalOr(X, YES), YES),
    RULE(LogicalOr(X, X), X),
    RULE(LogicalOr(X, LogicalNot(X)), YES),
    RULE(LogicalOr(X, LogicalAnd(X, Y)), X),
    RULE(LogicalOr(X, LogicalOr(X, Y)), LogicalOr(X, Y)),
    RULE(LogicalOr(LogicalNot(X), LogicalNot(Y)), LogicalNot(LogicalAnd(X, Y))),
    RULE(LogicalOr(LogicalAnd(X, Y), LogicalAnd(X, Z)), LogicalAnd(X, LogicalOr(Y, Z))),

    RULE(LogicalEqual(X, YES), X),
    RULE(LogicalEqual(X, NO), LogicalNot(X)),
    RULE(LogicalEqual(X, X), YES),
    RULE(LogicalEqual(LogicalNot(X), Y), LogicalNotEqual(X, Y)),
    RULE(LogicalNotEqual(X, NO), X),
    RULE(LogicalNotEqual(X, YES), LogicalNot(X)),
    RULE(LogicalNotEqual(X, X), NO),
    RULE(LogicalNotEqual(LogicalNot(X), Y), LogicalEqual(X, Y)),

    RULE(IEqual(X, X), YES),
    RULE(INotEqual(X, X), NO),
    RULE(ULessThan(X, X), NO),
    RULE(UGreaterThan(X, X), NO),
    RULE(ULessThanEqual(X, X), YES),
    RULE(UGreaterThanEqual(X, X), YES),
    RULE(SLessThan(X, X), NO),
    RULE(SGreaterThan(X, X), NO),
    RULE(SLessThanEqual(X, X), YES),
    RULE(SGreaterThanEqual(X, X), YES),
    RULE(ULessThan(X, N(0)), NO),
    RULE(UGreaterThan(N(0), X), NO),
    RULE(UGreaterThanEqual(X, N(0)), YES),
    RULE(ULessThanEqual(N(0), X), YES),
    RULE_IF(IEqual(IAdd(X, J), K), IEqual(X, ISub(K, J)), IF_SMALLER),
    RULE_IF(INotEqual(IAdd(X, J), K), INotEqual(X, ISub(K, J)), IF_SMALLER),
    RULE_IF(IEqual(ISub(X, Y), N(0)), IEqual(X, Y), IF_SMALLER),
    RULE_IF(INotEqual(ISub(X, Y), N(0)), INotEqual(X, Y), IF_SMALLER),

    RULE(FOrdLessThan(X, X), NO),
    RULE(FOrdGreaterThan(X, X), NO),
    RULE(FOrdLessThan(FNegate(X), K), FOrdGreaterThan(X, FNegate(K))),
    RULE(FOrdGreaterThan(FNegate(X), K), FOrdLessThan(X, FNegate(K))),

    TESTS_CHOICE(IEqual),
    TESTS_CHOICE(INotEqual),
    TESTS_CHOICE(FOrdEqual),
    TESTS_CHOICE(FOrdNotEqual),
    TESTS_CHOICE(FUnordNotEqual),
    TESTS_CHOICE(FOrdLessThan),
    TESTS_CHOICE(FOrdGreaterThan),

    RULE(Select(X, YES, NO), X),
    RULE(Select(X, NO, YES), LogicalNot(X)),
    /* Not an and, or an or: Y may be poison where X passes it over, as a guarded shift is, and only a select hides
       that. */
    RULE(Select(X, Y, X), Select(X, Y, NO)),
    RULE(Select(X, X, Y), Select(X, YES, Y)),
    RULE(Select(LogicalNot(X), Y, Z), Select(X, Z, Y)),
    RULE(Select(IEqual(X, Y), X, Y), Y),
    RULE(Select(INotEqual(X, Y), X, Y), X),
    {0},
};
