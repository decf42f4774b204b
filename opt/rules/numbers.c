#include "opt/rules/numbers.h"

#include "opt/fold/float_format.h"

#include <string.h>

enum {
    SINGLE_FRACTION_BITS = 23,
    SINGLE_BIAS = 127,
};

bool is_number_type(Inst *type)
{
    /* The rules tell a vector from a scalar by its number of components. */
    if (!type || component_count(type) > MOST_LANES || (type->op == SpvOpTypeVector && component_count(type) == 1))
        return false;
    type = component_type(type);
    if (type->op == SpvOpTypeInt)
        return scalar_width(type) <= 64;
    if (type->op != SpvOpTypeFloat)
        return type->op == SpvOpTypeBool;
    return type->count == 1 && (scalar_width(type) == 16 || scalar_width(type) == 32 || scalar_width(type) == 64);
}

static uint32_t fraction_bits(uint32_t width)
{
    return width == 16 ? 10 : width == 32 ? SINGLE_FRACTION_BITS : 52;
}

static int exponent_bias(uint32_t width)
{
    return (1 << (width - fraction_bits(width) - 2)) - 1;
}

static uint64_t encode(const Inst *type, float number)
{
    if (number == 0 || type->op == SpvOpTypeBool)
        return number != 0;
    uint32_t width = scalar_width(type);
    if (type->op == SpvOpTypeInt)
        return (uint64_t)(int64_t)number & UINT64_MAX >> (64 - width);
    uint32_t single;
    memcpy(&single, &number, sizeof single);
    int exponent = (int)(single >> SINGLE_FRACTION_BITS & 0xff) - SINGLE_BIAS + exponent_bias(width);
    uint64_t fraction = (uint64_t)single << (64 - SINGLE_FRACTION_BITS) >> (64 - fraction_bits(width));
    return (uint64_t)(single >> 31) << (width - 1) | (uint64_t)exponent << fraction_bits(width) | fraction;
}

static Inst *constant_splat(Module *module, Inst *type, Inst *scalar)
{
    if (type->op != SpvOpTypeVector)
        return scalar;
    Arg copies[MOST_LANES];
    for (uint32_t i = 0; i < component_count(type); i++)
        copies[i] = ID(scalar);
    return intern(module, SpvOpConstantComposite, type, (Args){copies, component_count(type)});
}

Inst *constant_number(Module *module, Inst *type, float number)
{
    Inst *scalar_type = component_type(type);
    return constant_splat(module, type, constant_scalar(module, scalar_type, encode(scalar_type, number)));
}

static bool lane_bits(const Inst *constant, uint32_t lane, uint64_t *bits)
{
    *bits = 0;
    return constant->op == SpvOpConstantNull ||
           constant_bits(constant->op == SpvOpConstantComposite ? arg(constant, lane) : constant, bits);
}

static uint64_t without_sign(const Inst *type, uint64_t bits)
{
    return bits & ~((uint64_t)1 << (scalar_width(type) - 1));
}

/* Patterns try each constant against several numbers, and most fail here. */
static bool first_lane_differs(const Inst *constant, float number)
{
    const Inst *lane = constant->op == SpvOpConstantComposite ? arg(constant, 0) : constant;
    if (lane->op != SpvOpConstant || scalar_width(lane->type) != 32)
        return false;
    if (lane->type->op == SpvOpTypeInt)
        return literal(lane, 0) != (uint32_t)(int64_t)number;
    uint32_t single;
    memcpy(&single, &number, sizeof single);
    return literal(lane, 0) << 1 != single << 1;
}

bool is_number(const Inst *value, float number)
{
    if (!is_constant(value) || first_lane_differs(value, number))
        return false;
    const Inst *type = component_type(value->type);
    uint64_t wanted = encode(type, number);
    bool ignores_sign = !wanted && type->op == SpvOpTypeFloat;
    for (uint32_t lane = 0; lane < component_count(value->type); lane++) {
        uint64_t bits;
        if (!lane_bits(value, lane, &bits) || (ignores_sign ? without_sign(type, bits) : bits) != wanted)
            return false;
    }
    return true;
}

bool exponents_within(const Inst *constant, int lowest, int highest)
{
    const Inst *type = component_type(constant->type);
    uint32_t width = scalar_width(type);
    for (uint32_t lane = 0; lane < component_count(constant->type); lane++) {
        uint64_t bits;
        if (!lane_bits(constant, lane, &bits))
            return false;
        bits = without_sign(type, bits);
        int exponent = (int)(bits >> fraction_bits(width)) - exponent_bias(width);
        if (bits && (exponent < lowest || exponent > highest))
            return false;
    }
    return true;
}

double float_lane(const Inst *constant, uint32_t lane)
{
    uint64_t bits;
    lane_bits(constant, lane, &bits);
    return float_decode(scalar_width(component_type(constant->type)), bits);
}

bool fits_half(const Inst *constant)
{
    for (uint32_t lane = 0; lane < component_count(constant->type); lane++) {
        double value = float_lane(constant, lane);
        if (float_decode(16, float_encode(16, value, SpvFPRoundingModeRTE)) != value)
            return false;
    }
    return true;
}

bool has_empty_fractions(const Inst *constant)
{
    uint32_t width = scalar_width(component_type(constant->type));
    for (uint32_t lane = 0; lane < component_count(constant->type); lane++) {
        uint64_t bits;
        if (!lane_bits(constant, lane, &bits) || bits << (64 - fraction_bits(width)))
            return false;
    }
    return true;
}
