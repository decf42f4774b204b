/* Integer and boolean instructions, of the core and of GLSL.std.450. All arithmetic is unsigned, and so wraps. */
#include "opt/fold/evaluation.h"

#include <spirv/unified1/GLSL.std.450.h>

static uint64_t divide_signed(Evaluation *eval, int64_t a, int64_t b)
{
    int64_t lowest = sign_extend(UINT64_C(1) << (eval->inputs[0].width - 1), eval->inputs[0].width);
    if (!require(eval, b != 0 && !(a == lowest && b == -1)))
        return 0;
    if (eval->op == SpvOpSDiv)
        return (uint64_t)(a / b);
    int64_t remainder = a % b;
    bool takes_other_sign = eval->op == SpvOpSMod && remainder && (remainder < 0) != (b < 0);
    return (uint64_t)(takes_other_sign ? remainder + b : remainder);
}

static uint64_t shift(Evaluation *eval, uint64_t value, int64_t signed_value, uint64_t amount)
{
    if (!require(eval, amount < eval->inputs[0].width))
        return 0;
    if (eval->op == SpvOpShiftLeftLogical)
        return value << amount;
    return eval->op == SpvOpShiftRightArithmetic && signed_value < 0 ? ~(~(uint64_t)signed_value >> amount)
                                                                     : value >> amount;
}

static uint64_t unsigned_high_half(uint64_t a, uint64_t b, uint32_t width)
{
    if (width <= 32)
        return a * b >> width;
    uint64_t middle = (a >> 32) * (uint32_t)b + ((uint64_t)(uint32_t)a * (uint32_t)b >> 32);
    uint64_t other_middle = (uint32_t)a * (b >> 32) + (uint32_t)middle;
    return (a >> 32) * (b >> 32) + (middle >> 32) + (other_middle >> 32);
}

static bool binary(Evaluation *eval, uint32_t lane, uint64_t *out)
{
    uint32_t width = eval->inputs[0].width;
    uint64_t a = eval->inputs[0].bits[lane], b = eval->inputs[1].bits[lane];
    int64_t signed_a = sign_extend(a, width), signed_b = sign_extend(b, eval->inputs[1].width);
    switch (eval->op) {
        // clang-format off
    case SpvOpIAdd:               *out = a + b; break;
    case SpvOpISub:               *out = a - b; break;
    case SpvOpIMul:               *out = a * b; break;
    case SpvOpUDiv:               *out = require(eval, b != 0) ? a / b : 0; break;
    case SpvOpUMod:               *out = require(eval, b != 0) ? a % b : 0; break;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod:               *out = divide_signed(eval, signed_a, signed_b); break;
    case SpvOpShiftLeftLogical:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic: *out = shift(eval, a, signed_a, b); break;
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr:          *out = a | b; break;
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd:         *out = a & b; break;
    case SpvOpBitwiseXor:         *out = a ^ b; break;
    case SpvOpLogicalEqual:
    case SpvOpIEqual:             *out = a == b; break;
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual:          *out = a != b; break;
    case SpvOpULessThan:          *out = a < b; break;
    case SpvOpULessThanEqual:     *out = a <= b; break;
    case SpvOpUGreaterThan:       *out = a > b; break;
    case SpvOpUGreaterThanEqual:  *out = a >= b; break;
    case SpvOpSLessThan:          *out = signed_a < signed_b; break;
    case SpvOpSLessThanEqual:     *out = signed_a <= signed_b; break;
    case SpvOpSGreaterThan:       *out = signed_a > signed_b; break;
    case SpvOpSGreaterThanEqual:  *out = signed_a >= signed_b; break;
    case SpvOpIAddCarry:          *out = eval->member ? ((a + b) & low_bits(width)) < a : a + b; break;
    case SpvOpISubBorrow:         *out = eval->member ? a < b : a - b; break;
    case SpvOpUMulExtended:       *out = eval->member ? unsigned_high_half(a, b, width) : a * b; break;
        // clang-format on
    case SpvOpSMulExtended:
        *out = eval->member ? unsigned_high_half(a, b, width) - (signed_a < 0 ? b : 0) - (signed_b < 0 ? a : 0) : a * b;
        break;
    default:
        return false;
    }
    return true;
}

/* The nearest value that the result's width holds. `bits` is sign-extended if `negative`. */
static uint64_t saturate(const Evaluation *eval, uint64_t bits, bool negative, bool to_signed)
{
    uint64_t highest = low_bits(eval->result.width - to_signed);
    if (negative)
        return !to_signed ? 0 : bits < ~highest ? ~highest : bits;
    return bits > highest ? highest : bits;
}

static uint64_t convert(const Evaluation *eval, uint64_t value, int64_t signed_value)
{
    bool from_signed = eval->op == SpvOpSConvert || eval->op == SpvOpSatConvertSToU;
    bool to_signed = eval->op == SpvOpSConvert || eval->op == SpvOpSatConvertUToS;
    bool saturates =
        from_signed != to_signed || (eval->origin && find_decoration(eval->origin, SpvDecorationSaturatedConversion));
    uint64_t bits = from_signed ? (uint64_t)signed_value : value;
    return saturates ? saturate(eval, bits, from_signed && signed_value < 0, to_signed) : bits;
}

static uint64_t reverse_bits(uint64_t value, uint32_t width)
{
    uint64_t reversed = 0;
    for (uint32_t i = 0; i < width; i++)
        reversed = reversed << 1 | (value >> i & 1);
    return reversed;
}

static uint64_t count_bits(uint64_t value)
{
    uint64_t count = 0;
    for (; value; value &= value - 1)
        count++;
    return count;
}

static uint32_t count_true_lanes(const Lanes *lanes)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < lanes->count; i++)
        count += lanes->bits[i] != 0;
    return count;
}

static bool unary(Evaluation *eval, uint32_t lane, uint64_t *out)
{
    const Lanes *input = &eval->inputs[0];
    uint64_t a = input->bits[lane];
    switch (eval->op) {
        // clang-format off
    case SpvOpSNegate:        *out = 0 - a; break;
    case SpvOpLogicalNot:
    case SpvOpNot:            *out = ~a; break;
    case SpvOpBitReverse:     *out = reverse_bits(a, input->width); break;
    case SpvOpBitCount:       *out = count_bits(a); break;
    case SpvOpAny:            *out = count_true_lanes(input) != 0; break;
    case SpvOpAll:            *out = count_true_lanes(input) == input->count; break;
    case SpvOpUConvert:
    case SpvOpSConvert:
    case SpvOpSatConvertSToU:
    case SpvOpSatConvertUToS: *out = convert(eval, a, sign_extend(a, input->width)); break;
    default:                  return false;
        // clang-format on
    }
    return true;
}

static uint64_t bit_field(Evaluation *eval, uint32_t lane)
{
    bool inserts = eval->op == SpvOpBitFieldInsert;
    uint64_t base = get_unsigned(eval, 0, lane);
    uint64_t offset = get_unsigned(eval, 1 + inserts, 0), count = get_unsigned(eval, 2 + inserts, 0);
    uint32_t width = eval->inputs[0].width;
    if (!require(eval, offset <= width && count <= width - offset) || !count)
        return inserts ? base : 0;
    uint64_t mask = low_bits(count) << offset;
    if (inserts)
        return (base & ~mask) | (get_unsigned(eval, 1, lane) << offset & mask);
    uint64_t field = (base & mask) >> offset;
    return eval->op == SpvOpBitFieldSExtract ? (uint64_t)sign_extend(field, (uint32_t)count) : field;
}

static bool core_lane(Evaluation *eval, uint32_t lane, uint64_t *out)
{
    if (eval->op == SpvOpBitFieldInsert || eval->op == SpvOpBitFieldSExtract || eval->op == SpvOpBitFieldUExtract) {
        *out = bit_field(eval, lane);
        return true;
    }
    if (eval->input_count == 2 && lane < eval->inputs[0].count && lane < eval->inputs[1].count)
        return binary(eval, lane, out);
    return eval->input_count == 1 && lane < eval->inputs[0].count && unary(eval, lane, out);
}

static bool for_all_lanes(Evaluation *eval, bool (*compute)(Evaluation *eval, uint32_t lane, uint64_t *out))
{
    if (eval->inputs[0].scalar->op == SpvOpTypeFloat)
        return false;
    for (uint32_t lane = 0; lane < eval->result.count; lane++) {
        uint64_t bits = 0;
        if (!compute(eval, lane, &bits))
            return false;
        set_integer(eval, lane, bits);
    }
    return true;
}

bool evaluate_integer(Evaluation *eval)
{
    return for_all_lanes(eval, core_lane);
}

/* All ones, which is -1, if no bit is set. */
static uint64_t highest_set_bit(uint64_t value)
{
    uint64_t position = UINT64_MAX;
    for (; value; value >>= 1)
        position++;
    return position;
}

static bool is_less(Evaluation *eval, uint32_t left, uint32_t right, uint32_t lane)
{
    if (eval->op == GLSLstd450SMin || eval->op == GLSLstd450SMax || eval->op == GLSLstd450SClamp)
        return get_signed(eval, left, lane) < get_signed(eval, right, lane);
    return get_unsigned(eval, left, lane) < get_unsigned(eval, right, lane);
}

static uint64_t clamp(Evaluation *eval, uint32_t lane)
{
    require(eval, !is_less(eval, 2, 1, lane));
    return get_unsigned(eval, is_less(eval, 0, 1, lane) ? 1 : is_less(eval, 2, 0, lane) ? 2 : 0, lane);
}

static bool glsl_lane(Evaluation *eval, uint32_t lane, uint64_t *out)
{
    if (lane >= eval->inputs[0].count)
        return false;
    uint64_t a = eval->inputs[0].bits[lane];
    int64_t signed_a = sign_extend(a, eval->inputs[0].width);
    switch (eval->op) {
        // clang-format off
    case GLSLstd450SAbs:     *out = signed_a < 0 ? 0 - a : a; break;
    case GLSLstd450SSign:    *out = signed_a < 0 ? UINT64_MAX : signed_a > 0; break;
    case GLSLstd450UMin:
    case GLSLstd450SMin:     *out = get_unsigned(eval, is_less(eval, 1, 0, lane), lane); break;
    case GLSLstd450UMax:
    case GLSLstd450SMax:     *out = get_unsigned(eval, is_less(eval, 0, 1, lane), lane); break;
    case GLSLstd450UClamp:
    case GLSLstd450SClamp:   *out = clamp(eval, lane); break;
    case GLSLstd450FindILsb: *out = highest_set_bit(a & (0 - a)); break;
    case GLSLstd450FindUMsb: *out = highest_set_bit(a); break;
    case GLSLstd450FindSMsb: *out = highest_set_bit(signed_a < 0 ? ~(uint64_t)signed_a : a); break;
    default:                 return false;
        // clang-format on
    }
    return true;
}

bool evaluate_glsl_integer(Evaluation *eval)
{
    return for_all_lanes(eval, glsl_lane);
}
