/* The functions of GLSL.std.450 that take a vector or matrix as a whole: geometry, inverses and packing. */
#include "opt/fold/evaluation.h"
#include "opt/fold/exact.h"
#include "opt/fold/float_format.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

enum {
    LARGEST_MATRIX = 4,
};

static double dot(Evaluation *eval, uint32_t left, uint32_t right)
{
    double sum = -0.0;
    for (uint32_t i = 0; i < eval->inputs[0].count; i++)
        sum = rounded(eval, sum + rounded(eval, get_float(eval, left, i) * get_float(eval, right, i)));
    return sum;
}

/* The distance from the first input to the second, or to the origin if there is no second. */
static double distance(Evaluation *eval)
{
    double sum = 0;
    for (uint32_t i = 0; i < eval->inputs[0].count; i++) {
        double side = rounded(eval, get_float(eval, 0, i) - (eval->input_count > 1 ? get_float(eval, 1, i) : 0));
        sum = rounded(eval, sum + rounded(eval, side * side));
    }
    require(eval, isfinite(sum));
    return rounded(eval, exact_sqrt(sum));
}

static double quotient(Evaluation *eval, double dividend, double divisor)
{
    return require(eval, divisor != 0) ? dividend / divisor : 0;
}

static double cross(Evaluation *eval, uint32_t lane)
{
    uint32_t next = (lane + 1) % 3, last = (lane + 2) % 3;
    return rounded(eval, get_float(eval, 0, next) * get_float(eval, 1, last)) -
           rounded(eval, get_float(eval, 1, next) * get_float(eval, 0, last));
}

static double refract(Evaluation *eval, uint32_t lane)
{
    double eta = get_float(eval, 2, 0), cosine = dot(eval, 0, 1);
    double sine_squared = rounded(eval, 1 - rounded(eval, cosine * cosine));
    double k = rounded(eval, 1 - rounded(eval, rounded(eval, eta * eta) * sine_squared));
    if (k < 0)
        return 0;
    double along_normal = rounded(eval, rounded(eval, eta * cosine) + rounded(eval, exact_sqrt(k)));
    return rounded(eval, eta * get_float(eval, 0, lane)) - rounded(eval, along_normal * get_float(eval, 1, lane));
}

/* The determinant of the rows and columns in two masks, by expansion along the first of those columns. */
static double minor_of(Evaluation *eval, uint32_t rows, uint32_t columns) // NOLINT(misc-no-recursion): at most 4 deep
{
    if (!columns)
        return 1;
    uint32_t size = eval->inputs[0].rows, column = 0;
    while (!(columns >> column & 1))
        column++;
    double sum = 0, sign = 1;
    for (uint32_t row = 0; row < size; row++) {
        if (!(rows >> row & 1))
            continue;
        double rest = minor_of(eval, rows & ~(1U << row), columns & ~(1U << column));
        sum += sign * get_float(eval, 0, column * size + row) * rest;
        sign = -sign;
    }
    return sum;
}

static double square_matrix_function(Evaluation *eval, uint32_t lane)
{
    uint32_t size = eval->inputs[0].rows;
    if (!require(eval, size <= LARGEST_MATRIX && eval->inputs[0].count == size * size && lane < size * size))
        return 0;
    uint32_t all = (1U << size) - 1, row = lane % size, column = lane / size;
    double determinant = minor_of(eval, all, all);
    if (eval->op == GLSLstd450Determinant)
        return determinant;
    double cofactor = minor_of(eval, all & ~(1U << column), all & ~(1U << row));
    return quotient(eval, (row + column) % 2 ? -cofactor : cofactor, determinant);
}

static bool geometry(Evaluation *eval, uint32_t lane, double *out)
{
    switch (eval->op) {
    case GLSLstd450Length:
    case GLSLstd450Distance:
        *out = distance(eval);
        return true;
    case GLSLstd450Normalize:
        *out = quotient(eval, get_float(eval, 0, lane), distance(eval));
        return true;
    case GLSLstd450Cross:
        *out = cross(eval, lane);
        return true;
    case GLSLstd450FaceForward:
        *out = dot(eval, 2, 1) < 0 ? get_float(eval, 0, lane) : -get_float(eval, 0, lane);
        return true;
    case GLSLstd450Reflect:
        *out = get_float(eval, 0, lane) - rounded(eval, 2 * dot(eval, 0, 1) * get_float(eval, 1, lane));
        return true;
    case GLSLstd450Refract:
        *out = refract(eval, lane);
        return true;
    case GLSLstd450Determinant:
    case GLSLstd450MatrixInverse:
        *out = square_matrix_function(eval, lane);
        return true;
    default:
        return false;
    }
}

typedef enum FieldKind {
    FIELD_UNORM,
    FIELD_SNORM,
    FIELD_HALF,
} FieldKind;

typedef struct Packing {
    uint32_t pack;
    uint32_t unpack;
    uint32_t width;
    FieldKind kind;
} Packing;

static const Packing PACKINGS[] = {
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, FIELD_UNORM},
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, FIELD_SNORM},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, FIELD_UNORM},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, FIELD_SNORM},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, FIELD_HALF},
};

static double full_scale(const Packing *packing)
{
    return (double)low_bits(packing->width - (packing->kind == FIELD_SNORM));
}

static uint64_t pack_field(Evaluation *eval, const Packing *packing, double value)
{
    if (!require(eval, !isnan(value)))
        return 0;
    if (packing->kind == FIELD_HALF) {
        uint64_t bits = float_encode(16, value, SpvFPRoundingModeRTE);
        require(eval, !float_is_denormal(16, bits));
        if (float_decode(16, bits) != value)
            require_leeway(eval);
        return bits;
    }
    double lowest = packing->kind == FIELD_SNORM ? -1 : 0;
    double scaled = rounded(eval, (value < lowest ? lowest : value > 1 ? 1 : value) * full_scale(packing));
    if (fabs(scaled - trunc(scaled)) == 0.5)
        require_leeway(eval);
    return (uint64_t)(int64_t)round_half_to_even(eval->refused ? 0 : scaled) & low_bits(packing->width);
}

static double unpack_field(Evaluation *eval, const Packing *packing, uint64_t field)
{
    if (packing->kind == FIELD_HALF) {
        require(eval, !float_is_denormal(16, field));
        return float_decode(16, field);
    }
    require(eval, rounds_to_nearest(eval, eval->result.scalar));
    double value = packing->kind == FIELD_SNORM ? (double)sign_extend(field, packing->width) : (double)field;
    return value < -full_scale(packing) ? -1 : value / full_scale(packing);
}

static void pack(Evaluation *eval, const Packing *packing)
{
    uint64_t word = 0;
    for (uint32_t i = 0; i < 32 / packing->width; i++)
        word |= pack_field(eval, packing, get_float(eval, 0, i)) << i * packing->width;
    require(eval, eval->result.count == 1);
    set_integer(eval, 0, word);
}

static void unpack(Evaluation *eval, const Packing *packing)
{
    if (!require(eval, eval->result.count == 32 / packing->width))
        return;
    for (uint32_t i = 0; i < eval->result.count; i++) {
        uint64_t field = get_unsigned(eval, 0, 0) >> i * packing->width & low_bits(packing->width);
        set_float(eval, i, unpack_field(eval, packing, field));
    }
}

bool evaluate_glsl_vector(Evaluation *eval)
{
    for (const Packing *packing = PACKINGS; packing != PACKINGS + COUNT_OF(PACKINGS); packing++) {
        if (eval->op == packing->pack || eval->op == packing->unpack) {
            (eval->op == packing->pack ? pack : unpack)(eval, packing);
            return true;
        }
    }
    for (uint32_t lane = 0; lane < eval->result.count; lane++) {
        double value = 0;
        if (!geometry(eval, lane, &value))
            return false;
        require_leeway(eval);
        set_float(eval, lane, rounded(eval, value));
    }
    return true;
}
