/* Each function reduces its argument to a small range, and sums a Taylor series there by Horner's rule. */
#include "opt/fold/series.h"

#include "opt/fold/exact.h"

#include <math.h>

static const double LN_2 = 0.69314718055994530942;
static const double SQRT_HALF = 0.70710678118654752440;

/* The first part has 33 bits, so that its product with a count of quarter turns is exact. */
static const double HALF_PI_HEAD = 1.57079632673412561417e+00;
static const double HALF_PI_TAIL = 6.07710050650619224932e-11;
static const double LARGEST_ANGLE = 65536;

/* Past this, every float has overflowed or vanished, and a double has not. */
static const double LARGEST_EXPONENT = 400;

enum {
    TERMS = 14,
};

/* e^x - 1, for |x| < 0.5. */
static double small_exp_minus_one(double x)
{
    double sum = 0;
    for (int n = TERMS; n > 0; n--)
        sum = x / n * (1 + sum);
    return sum;
}

/* x + s x^3/3 + s^2 x^5/5 + ..., for |x| < 0.2. That is atanh if the sign s is 1, and atan if it is -1. */
static double odd_power_sum(double x, double sign)
{
    double sum = 0;
    for (int n = TERMS; n >= 0; n--)
        sum = 1.0 / (2 * n + 1) + sign * x * x * sum;
    return x * sum;
}

double series_exp2(double x)
{
    if (fabs(x) > LARGEST_EXPONENT)
        x = copysign(LARGEST_EXPONENT, x);
    double whole = exact_round(x);
    return ldexp(1 + small_exp_minus_one((x - whole) * LN_2), (int)whole);
}

double series_exp(double x)
{
    return series_exp2(x / LN_2);
}

static double exp_minus_one(double x)
{
    return fabs(x) < 0.5 ? small_exp_minus_one(x) : series_exp(x) - 1;
}

double series_log2(double x)
{
    if (!(x > 0))
        return NAN;
    int exponent = 0;
    double fraction = frexp(x, &exponent);
    if (fraction < SQRT_HALF) {
        fraction *= 2;
        exponent--;
    }
    return exponent + 2 * odd_power_sum((fraction - 1) / (fraction + 1), 1) / LN_2;
}

double series_log(double x)
{
    return series_log2(x) * LN_2;
}

static double log_one_plus(double x)
{
    return fabs(x) < 0.25 ? 2 * odd_power_sum(x / (2 + x), 1) : series_log(1 + x);
}

double series_pow(double x, double y)
{
    if (x > 0)
        return series_exp2(y * series_log2(x));
    return x == 0 && y > 0 ? 0 : NAN;
}

/* The sine of x plus some quarter turns. */
static double shifted_sine(double x, unsigned quarters)
{
    if (fabs(x) > LARGEST_ANGLE)
        return NAN;
    double turns = exact_round(x / HALF_PI_HEAD);
    double rest = turns == 0 ? x : x - turns * HALF_PI_HEAD - turns * HALF_PI_TAIL;
    quarters += (unsigned)(int)turns;
    int is_sine = !(quarters & 1);
    double sum = 1;
    for (int n = 2 * TERMS + is_sine; n > 1; n -= 2)
        sum = 1 - rest * rest / (n * (n - 1)) * sum;
    if (is_sine)
        sum *= rest;
    return quarters & 2 ? -sum : sum;
}

double series_sin(double x)
{
    return shifted_sine(x, 0);
}

double series_cos(double x)
{
    return shifted_sine(x, 1);
}

double series_tan(double x)
{
    return series_sin(x) / series_cos(x);
}

double series_atan(double x)
{
    /* Halving the angle three times brings it under a sixteenth of pi. */
    for (int i = 0; i < 3; i++)
        x /= 1 + exact_sqrt(1 + x * x);
    return 8 * odd_power_sum(x, -1);
}

double series_atan2(double y, double x)
{
    if (x == 0)
        return y == 0 ? NAN : copysign(SERIES_PI / 2, y);
    return x > 0 ? series_atan(y / x) : series_atan(y / x) + copysign(SERIES_PI, y);
}

double series_asin(double x)
{
    return fabs(x) > 1 ? NAN : series_atan2(x, exact_sqrt((1 - x) * (1 + x)));
}

double series_acos(double x)
{
    return fabs(x) > 1 ? NAN : series_atan2(exact_sqrt((1 - x) * (1 + x)), x);
}

double series_sinh(double x)
{
    return (exp_minus_one(x) - exp_minus_one(-x)) / 2;
}

double series_cosh(double x)
{
    return (series_exp(x) + series_exp(-x)) / 2;
}

double series_tanh(double x)
{
    return series_sinh(x) / series_cosh(x);
}

double series_asinh(double x)
{
    return copysign(log_one_plus(fabs(x) + x * x / (1 + exact_sqrt(1 + x * x))), x);
}

double series_acosh(double x)
{
    return x < 1 ? NAN : log_one_plus(x - 1 + exact_sqrt((x - 1) * (x + 1)));
}

double series_atanh(double x)
{
    return fabs(x) >= 1 ? NAN : (log_one_plus(x) - log_one_plus(-x)) / 2;
}
