/* The core instructions that take or give floats. */
#include "opt/fold/evaluation.h"
#include "opt/fold/float_format.h"

#include <math.h>

/* Devices use the defining formula, which can be a whole divisor away from the exact remainder. Only what both agree on
 * is folded. */
static double remainder_of(Evaluation *eval, double a, double b)
{
    if (!require(eval, isfinite(a) && isfinite(b) && b != 0))
        return 0;
    bool floors = eval->op == SpvOpFMod;
    double quotient = rounded(eval, a / b);
    double by_formula = rounded(eval, a - rounded(eval, b * (floors ? floor(quotient) : trunc(quotient))));
    double exact = fmod(a, b);
    if (floors && exact != 0 && (exact < 0) != (b < 0))
        exact = rounded(eval, exact + b);
    require(eval, exact == by_formula);
    return floors ? by_formula : exact;
}

/* Row by column, with a vector on the left taken as one row. */
static double product_element(Evaluation *eval, uint32_t lane)
{
    bool left_is_row = eval->op == SpvOpDot || eval->op == SpvOpVectorTimesMatrix;
    uint32_t rows = left_is_row ? 1 : eval->inputs[0].rows;
    uint32_t inner = eval->inputs[0].count / rows;
    return sum_of_products(eval, inner, lane % rows, rows, lane / rows * inner);
}

static double quantize_to_half(Evaluation *eval, double value)
{
    uint64_t bits = float_encode(16, value, SpvFPRoundingModeRTE);
    double half = float_decode(16, bits);
    /* The rounding direction is the device's to choose, and so is the sign of what underflows. */
    if (half != value || float_is_denormal(16, bits))
        require_leeway(eval);
    return float_is_denormal(16, bits) ? copysign(0, value) : half;
}

static bool arithmetic(Evaluation *eval, uint32_t lane, double *out)
{
    uint32_t rows = eval->result.rows;
    switch (eval->op) {
    case SpvOpFNegate:
        *out = -get_float(eval, 0, lane);
        return true;
    case SpvOpFAdd:
        *out = rounded(eval, get_float(eval, 0, lane) + get_float(eval, 1, lane));
        return true;
    case SpvOpFSub:
        *out = rounded(eval, get_float(eval, 0, lane) - get_float(eval, 1, lane));
        return true;
    case SpvOpFMul:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
        *out = rounded(eval, get_float(eval, 0, lane) * get_float(eval, 1, lane));
        return true;
    case SpvOpFDiv:
        if (require(eval, get_float(eval, 1, lane) != 0))
            *out = rounded(eval, get_float(eval, 0, lane) / get_float(eval, 1, lane));
        return true;
    case SpvOpFRem:
    case SpvOpFMod:
        *out = remainder_of(eval, get_float(eval, 0, lane), get_float(eval, 1, lane));
        return true;
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        *out = product_element(eval, lane);
        return true;
    case SpvOpOuterProduct:
        *out = rounded(eval, get_float(eval, 0, lane % rows) * get_float(eval, 1, lane / rows));
        return true;
    case SpvOpQuantizeToF16:
        *out = quantize_to_half(eval, get_float(eval, 0, lane));
        return true;
    default:
        return false;
    }
}

static bool predicate(Evaluation *eval, uint32_t lane, bool *out)
{
    double a = get_float(eval, 0, lane), b = eval->input_count > 1 ? get_float(eval, 1, lane) : 0;
    uint32_t width = eval->inputs[0].width;
    uint64_t bits = get_bits(eval, 0, lane);
    switch (eval->op) {
        // clang-format off
    case SpvOpFOrdEqual:              *out = a == b; break;
    case SpvOpFUnordEqual:            *out = !islessgreater(a, b); break;
    case SpvOpLessOrGreater:
    case SpvOpFOrdNotEqual:           *out = islessgreater(a, b); break;
    case SpvOpFUnordNotEqual:         *out = a != b; break;
    case SpvOpFOrdLessThan:           *out = a < b; break;
    case SpvOpFUnordLessThan:         *out = !(a >= b); break;
    case SpvOpFOrdGreaterThan:        *out = a > b; break;
    case SpvOpFUnordGreaterThan:      *out = !(a <= b); break;
    case SpvOpFOrdLessThanEqual:      *out = a <= b; break;
    case SpvOpFUnordLessThanEqual:    *out = !(a > b); break;
    case SpvOpFOrdGreaterThanEqual:   *out = a >= b; break;
    case SpvOpFUnordGreaterThanEqual: *out = !(a < b); break;
    case SpvOpOrdered:                *out = !isunordered(a, b); break;
    case SpvOpUnordered:              *out = isunordered(a, b); break;
    case SpvOpIsNan:                  *out = isnan(a); break;
    case SpvOpIsInf:                  *out = isinf(a); break;
    case SpvOpIsFinite:               *out = isfinite(a); break;
    case SpvOpIsNormal:               *out = isnormal(a) && !float_is_denormal(width, bits); break;
    case SpvOpSignBitSet:             *out = bits >> (width - 1); break;
    default:                          return false;
        // clang-format on
    }
    return true;
}

static const Inst *decoration_of(const Evaluation *eval, uint32_t kind)
{
    return eval->origin ? find_decoration(eval->origin, kind) : NULL;
}

static uint64_t encode_input(Evaluation *eval, uint32_t lane, SpvFPRoundingMode mode)
{
    uint32_t width = eval->result.width;
    if (eval->op == SpvOpFConvert)
        return float_encode(width, get_float(eval, 0, lane), mode);
    int64_t signed_value = get_signed(eval, 0, lane);
    bool negative = eval->op == SpvOpConvertSToF && signed_value < 0;
    uint64_t magnitude = negative ? 0 - (uint64_t)signed_value : get_unsigned(eval, 0, lane);
    return float_encode_scaled(width, negative, magnitude, 0, mode);
}

static uint64_t convert_to_float(Evaluation *eval, uint32_t lane)
{
    const Inst *mode = decoration_of(eval, SpvDecorationFPRoundingMode);
    if (mode)
        return encode_input(eval, lane, (SpvFPRoundingMode)decoration_value(mode));
    bool is_exact = encode_input(eval, lane, SpvFPRoundingModeRTP) == encode_input(eval, lane, SpvFPRoundingModeRTN);
    require(eval, is_exact || rounds_to_nearest(eval, eval->result.scalar));
    return encode_input(eval, lane, SpvFPRoundingModeRTE);
}

static double round_to_integer(const Evaluation *eval, double value)
{
    const Inst *mode = decoration_of(eval, SpvDecorationFPRoundingMode);
    switch (mode ? decoration_value(mode) : SpvFPRoundingModeRTZ) {
    case SpvFPRoundingModeRTE:
        return round_half_to_even(value);
    case SpvFPRoundingModeRTP:
        return ceil(value);
    case SpvFPRoundingModeRTN:
        return floor(value);
    default:
        return trunc(value);
    }
}

static uint64_t convert_to_integer(Evaluation *eval, uint32_t lane)
{
    bool is_signed = eval->op == SpvOpConvertFToS;
    uint32_t value_bits = eval->result.width - is_signed;
    double limit = ldexp(1, (int)value_bits);
    double value = round_to_integer(eval, get_float(eval, 0, lane));
    if (value >= (is_signed ? -limit : 0) && value < limit)
        return value < 0 ? 0 - (uint64_t)-value : (uint64_t)value;
    require(eval, decoration_of(eval, SpvDecorationSaturatedConversion));
    if (value >= limit)
        return low_bits(value_bits);
    return is_signed && !isnan(value) ? ~low_bits(value_bits) : 0;
}

bool evaluate_float(Evaluation *eval)
{
    for (uint32_t lane = 0; lane < eval->result.count; lane++) {
        double value = 0;
        bool truth = false;
        if (eval->op == SpvOpFConvert || eval->op == SpvOpConvertSToF || eval->op == SpvOpConvertUToF)
            set_float_bits(eval, lane, convert_to_float(eval, lane));
        else if (eval->op == SpvOpConvertFToS || eval->op == SpvOpConvertFToU)
            set_integer(eval, lane, convert_to_integer(eval, lane));
        else if (arithmetic(eval, lane, &value))
            set_float(eval, lane, value);
        else if (predicate(eval, lane, &truth))
            set_integer(eval, lane, truth);
        else
            return false;
    }
    return true;
}
