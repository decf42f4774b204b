/* The float functions of GLSL.std.450 that work on each component by itself. Those that the specification defines by a
 * formula follow it, rounding at each step. */
#include "opt/fold/evaluation.h"
#include "opt/fold/exact.h"
#include "opt/fold/series.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

static double (*const TRANSCENDENTALS[GLSLstd450Count])(double) = {
    [GLSLstd450Sin] = series_sin,     [GLSLstd450Cos] = series_cos,     [GLSLstd450Tan] = series_tan,
    [GLSLstd450Asin] = series_asin,   [GLSLstd450Acos] = series_acos,   [GLSLstd450Atan] = series_atan,
    [GLSLstd450Sinh] = series_sinh,   [GLSLstd450Cosh] = series_cosh,   [GLSLstd450Tanh] = series_tanh,
    [GLSLstd450Asinh] = series_asinh, [GLSLstd450Acosh] = series_acosh, [GLSLstd450Atanh] = series_atanh,
    [GLSLstd450Exp] = series_exp,     [GLSLstd450Exp2] = series_exp2,   [GLSLstd450Log] = series_log,
    [GLSLstd450Log2] = series_log2,
};

/* Unlike the host's fmin and fmax, these say which of two zeroes they give. */
static double smaller(double x, double y)
{
    return y < x || isnan(x) ? y : x;
}

static double larger(double x, double y)
{
    return x < y || isnan(x) ? y : x;
}

static double clamp(Evaluation *eval, double x, double low, double high)
{
    require(eval, !(low > high));
    return smaller(larger(x, low), high);
}

static double smooth_step(Evaluation *eval, double low, double high, double x)
{
    if (!require(eval, low < high))
        return 0;
    double t = clamp(eval, rounded(eval, rounded(eval, x - low) / rounded(eval, high - low)), 0, 1);
    return rounded(eval, t * t) * rounded(eval, 3 - 2 * t);
}

static double scale_by_power_of_two(Evaluation *eval, double x, int64_t exponent)
{
    int64_t highest = eval->result.width == 16 ? 16 : eval->result.width == 32 ? 128 : 1024;
    if (!require(eval, exponent <= highest && exponent > 2 - highest))
        return 0;
    double scaled = rounded(eval, ldexp(x, (int)exponent));
    require(eval, isfinite(scaled));
    return scaled;
}

/* The functions whose result is the same on every device. */
static bool exact_function(Evaluation *eval, double x, double y, double z, double *out)
{
    switch (eval->op) {
        // clang-format off
    case GLSLstd450Round:
    case GLSLstd450RoundEven:  *out = round_half_to_even(x); break;
    case GLSLstd450Trunc:      *out = trunc(x); break;
    case GLSLstd450Floor:      *out = floor(x); break;
    case GLSLstd450Ceil:       *out = ceil(x); break;
    case GLSLstd450Fract:      *out = rounded(eval, x - floor(x)); break;
    case GLSLstd450FAbs:       *out = fabs(x); break;
    case GLSLstd450FSign:      *out = x == 0 ? x : copysign(1, x); break;
    case GLSLstd450Sqrt:       *out = x < 0 ? NAN : rounded(eval, exact_sqrt(x)); break;
    case GLSLstd450Step:       *out = y < x ? 0 : 1; break;
    case GLSLstd450FMin:
    case GLSLstd450NMin:       *out = smaller(x, y); break;
    case GLSLstd450FMax:
    case GLSLstd450NMax:       *out = larger(x, y); break;
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:     *out = clamp(eval, x, y, z); break;
    case GLSLstd450ModfStruct: *out = eval->member ? trunc(x) : copysign(x - trunc(x), x); break;
    default:                   return false;
        // clang-format on
    }
    return true;
}

static bool formula(Evaluation *eval, double x, double y, double z, double *out)
{
    switch (eval->op) {
        // clang-format off
    case GLSLstd450Radians:     *out = x * rounded(eval, SERIES_PI / 180); break;
    case GLSLstd450Degrees:     *out = x * rounded(eval, 180 / SERIES_PI); break;
    case GLSLstd450InverseSqrt: *out = x > 0 ? 1 / exact_sqrt(x) : NAN; break;
    case GLSLstd450FMix:        *out = rounded(eval, x * rounded(eval, 1 - z)) + rounded(eval, y * z); break;
    case GLSLstd450SmoothStep:  *out = smooth_step(eval, x, y, z); break;
    case GLSLstd450Fma:         require(eval, exact_fma(x, y, z, out)); break;
    default:                    return false;
        // clang-format on
    }
    return true;
}

static bool transcendental(Evaluation *eval, double x, double y, double *out)
{
    if (eval->inputs[0].width > 32 || !isfinite(x) || !isfinite(y))
        return false;
    if (eval->op == GLSLstd450Pow)
        *out = series_pow(x, y);
    else if (eval->op == GLSLstd450Atan2)
        *out = series_atan2(x, y);
    else if (eval->op < GLSLstd450Count && TRANSCENDENTALS[eval->op])
        *out = TRANSCENDENTALS[eval->op](x);
    else
        return false;
    return true;
}

static void split_exponent(Evaluation *eval, uint32_t lane, double x)
{
    int exponent = 0;
    double fraction = require(eval, isfinite(x)) ? frexp(x, &exponent) : 0;
    if (eval->member)
        set_integer(eval, lane, (uint64_t)exponent);
    else
        set_float(eval, lane, fraction);
}

static bool evaluate_lane(Evaluation *eval, uint32_t lane)
{
    double x = get_float(eval, 0, lane);
    if (eval->op == GLSLstd450FrexpStruct) {
        split_exponent(eval, lane, x);
        return true;
    }
    if (eval->op == GLSLstd450Ldexp) {
        set_float(eval, lane, scale_by_power_of_two(eval, x, get_signed(eval, 1, lane)));
        return true;
    }
    double y = eval->input_count > 1 ? get_float(eval, 1, lane) : 0;
    double z = eval->input_count > 2 ? get_float(eval, 2, lane) : 0;
    bool skips_nan = eval->op == GLSLstd450NMin || eval->op == GLSLstd450NMax || eval->op == GLSLstd450NClamp;
    require(eval, skips_nan || !(isnan(x) || isnan(y) || isnan(z)));
    /* Which way a half goes is the device's to choose. */
    require(eval, eval->op != GLSLstd450Round || fabs(x - trunc(x)) != 0.5);

    double value = 0;
    if (!exact_function(eval, x, y, z, &value)) {
        if (!formula(eval, x, y, z, &value) && !transcendental(eval, x, y, &value))
            return false;
        require_leeway(eval);
        value = rounded(eval, value);
    }
    set_float(eval, lane, value);
    return true;
}

bool evaluate_glsl(Evaluation *eval)
{
    if (evaluate_glsl_integer(eval) || evaluate_glsl_vector(eval))
        return true;
    for (uint32_t lane = 0; lane < eval->result.count; lane++) {
        if (!evaluate_lane(eval, lane))
            return false;
    }
    return true;
}
