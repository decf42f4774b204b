#include "opt/fold/exact.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(__MINGW32__) && defined(__SSE2__)
#include <emmintrin.h>
#endif

double exact_round(double x)
{
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1, x) : whole;
}

double exact_sqrt(double x)
{
#if defined(__MINGW32__) && defined(__SSE2__)
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(x))); /* its library rounds to 80 bits first */
#else
    return sqrt(x);
#endif
}

/* A result as it was rounded, and what the rounding lost. */
typedef struct Pair {
    double high;
    double low;
} Pair;

static Pair two_sum(double a, double b)
{
    double sum = a + b;
    double part_of_b = sum - a;
    return (Pair){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

/* Into halves whose products are exact. */
static Pair split(double x)
{
    double scaled = x * (0x1p27 + 1);
    double high = scaled - (scaled - x);
    return (Pair){high, x - high};
}

static Pair two_product(double a, double b)
{
    Pair x = split(a);
    Pair y = split(b);
    double product = a * b;
    return (Pair){product, ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low};
}

/* Of the two neighbours of an inexact sum, the one whose last bit is set. A later rounding can then see the loss. */
static double round_to_odd(Pair sum)
{
    uint64_t bits = 0;
    memcpy(&bits, &sum.high, sizeof bits);
    if (sum.low != 0 && !(bits & 1))
        bits = (sum.low < 0) == (sum.high < 0) ? bits + 1 : bits - 1;
    memcpy(&sum.high, &bits, sizeof bits);
    return sum.high;
}

/* No step then overflows, or loses bits by underflow. */
static bool is_moderate(double x)
{
    return x == 0 || !isfinite(x) || (fabs(x) >= 0x1p-400 && fabs(x) <= 0x1p400);
}

/* Boldo and Melquiond's emulation, by rounding to odd. */
bool exact_fma(double x, double y, double z, double *result)
{
    if (!is_moderate(x) || !is_moderate(y) || !is_moderate(z))
        return false;
    Pair product = two_product(x, y);
    Pair sum = two_sum(z, product.high);
    bool needs_correction = isfinite(sum.high) && product.low != 0;
    *result = needs_correction ? sum.high + round_to_odd(two_sum(sum.low, product.low)) : sum.high;
    return true;
}
