#include "opt/fold/float_format.h"

#include <float.h>
#include <math.h>

_Static_assert(FLT_EVAL_METHOD == 0 && DBL_MANT_DIG == 53, "folding needs plain IEEE double arithmetic");

typedef struct Format {
    int fraction_bits;
    int bias;
    uint64_t sign;
    uint64_t infinity;
} Format;

static Format format_of(uint32_t width)
{
    if (width == 16)
        return (Format){10, 15, 0x8000, 0x7c00};
    if (width == 32)
        return (Format){23, 127, 0x80000000, 0x7f800000};
    return (Format){52, 1023, 0x8000000000000000, 0x7ff0000000000000};
}

double float_decode(uint32_t width, uint64_t bits)
{
    Format format = format_of(width);
    uint64_t magnitude = bits & (format.sign - 1);
    uint64_t leading_one = UINT64_C(1) << format.fraction_bits;
    int exponent = (int)(magnitude >> format.fraction_bits);
    uint64_t significand = (magnitude & (leading_one - 1)) | (exponent ? leading_one : 0);
    double value = magnitude == format.infinity ? INFINITY : NAN;
    if (magnitude < format.infinity)
        value = ldexp((double)significand, (exponent ? exponent : 1) - format.bias - format.fraction_bits);
    return bits & format.sign ? -value : value;
}

static bool rounds_outward(SpvFPRoundingMode mode, bool negative)
{
    return mode == (negative ? SpvFPRoundingModeRTN : SpvFPRoundingModeRTP);
}

static uint64_t shift_and_round(uint64_t value, int shift, bool negative, SpvFPRoundingMode mode)
{
    if (shift <= 0)
        return value << -shift;
    uint64_t kept = shift < 64 ? value >> shift : 0;
    uint64_t lost = shift < 64 ? value - (kept << shift) : value;
    if (mode != SpvFPRoundingModeRTE)
        return kept + (lost && rounds_outward(mode, negative));
    if (shift > 64)
        return 0;
    uint64_t half = UINT64_C(1) << (shift - 1);
    return kept + (lost > half || (lost == half && kept & 1));
}

uint64_t float_encode_scaled(uint32_t width, bool negative, uint64_t significand, int exponent, SpvFPRoundingMode mode)
{
    Format format = format_of(width);
    uint64_t sign = negative ? format.sign : 0;
    if (!significand)
        return sign;
    int top = 0;
    for (int step = 32; step; step /= 2)
        top += significand >> (top + step) ? step : 0;
    int scale = top + exponent < 1 - format.bias ? 1 - format.bias : top + exponent;
    uint64_t kept = shift_and_round(significand, scale - format.fraction_bits - exponent, negative, mode);

    /* The leading one, and any carry out of rounding, add themselves to the exponent field. */
    uint64_t magnitude = ((uint64_t)(scale + format.bias - 1) << format.fraction_bits) + kept;
    if (magnitude >= format.infinity)
        magnitude = format.infinity - !(mode == SpvFPRoundingModeRTE || rounds_outward(mode, negative));
    return sign | magnitude;
}

uint64_t float_encode(uint32_t width, double value, SpvFPRoundingMode mode)
{
    Format format = format_of(width);
    if (isnan(value))
        return format.infinity | UINT64_C(1) << (format.fraction_bits - 1);
    if (isinf(value))
        return format.infinity | (value < 0 ? format.sign : 0);
    int exponent = 0;
    double significand = ldexp(frexp(fabs(value), &exponent), DBL_MANT_DIG);
    return float_encode_scaled(width, signbit(value), (uint64_t)significand, exponent - DBL_MANT_DIG, mode);
}

bool float_is_denormal(uint32_t width, uint64_t bits)
{
    Format format = format_of(width);
    return !(bits & format.infinity) && bits & (format.sign - 1);
}
