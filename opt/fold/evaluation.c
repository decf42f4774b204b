#include "opt/fold/evaluation.h"

#include "opt/fold/exact.h"
#include "opt/fold/float_format.h"

#include <math.h>

bool lanes_of_type(Lanes *lanes, Inst *type)
{
    uint32_t columns = type->op == SpvOpTypeMatrix ? part_count(type) : 1;
    Inst *column = type->op == SpvOpTypeMatrix ? arg(type, 0) : type;
    lanes->scalar = component_type(column);
    lanes->rows = component_count(column);
    if (!is_scalar_type(lanes->scalar) || columns > MOST_LANES || lanes->rows > MOST_LANES)
        return false;
    lanes->count = columns * lanes->rows;
    lanes->width = lanes->scalar->op == SpvOpTypeBool ? 1 : scalar_width(lanes->scalar);
    bool is_known_width = lanes->width == 8 || lanes->width == 16 || lanes->width == 32 || lanes->width == 64;
    return lanes->count && lanes->count <= MOST_LANES && (is_known_width || lanes->scalar->op == SpvOpTypeBool);
}

bool lanes_of_constant(Module *module, Lanes *lanes, const Inst *constant)
{
    if (!lanes_of_type(lanes, constant->type))
        return false;
    for (uint32_t i = 0; i < lanes->count; i++) {
        const Inst *part = constant;
        if (part->type->op == SpvOpTypeMatrix)
            part = constant_part(module, part, i / lanes->rows);
        if (part && part->type->op == SpvOpTypeVector)
            part = constant_part(module, part, i % lanes->rows);
        if (!part || !constant_bits(part, &lanes->bits[i]))
            return false;
    }
    return true;
}

static bool lanes_are_storage_only(const Module *module, const Lanes *lanes)
{
    bool has_other_encoding = lanes->scalar->op == SpvOpTypeFloat && float_rules_index(lanes->scalar) < 0;
    return has_other_encoding || is_storage_only(module, lanes->scalar);
}

static Inst *column_constant(Module *module, const Lanes *lanes, Inst *type, uint32_t first)
{
    if (type->op != SpvOpTypeVector)
        return constant_scalar(module, type, lanes->bits[first]);
    Arg parts[MOST_LANES];
    for (uint32_t i = 0; i < lanes->rows; i++)
        parts[i] = ID(constant_scalar(module, lanes->scalar, lanes->bits[first + i]));
    return intern(module, SpvOpConstantComposite, type, (Args){parts, lanes->rows});
}

Inst *lanes_to_constant(Module *module, const Lanes *lanes, Inst *type)
{
    if (lanes_are_storage_only(module, lanes))
        return NULL;
    if (type->op != SpvOpTypeMatrix)
        return column_constant(module, lanes, type, 0);
    Arg columns[MOST_LANES];
    for (uint32_t i = 0; i < part_count(type); i++)
        columns[i] = ID(column_constant(module, lanes, arg(type, 0), i * lanes->rows));
    return intern(module, SpvOpConstantComposite, type, (Args){columns, part_count(type)});
}

uint64_t get_bits(Evaluation *eval, uint32_t input, uint32_t lane)
{
    if (!require(eval, input < eval->input_count))
        return 0;
    const Lanes *lanes = &eval->inputs[input];
    if (lanes->count == 1)
        return lanes->bits[0];
    return require(eval, lane < lanes->count) ? lanes->bits[lane] : 0;
}

uint64_t get_unsigned(Evaluation *eval, uint32_t input, uint32_t lane)
{
    require(eval, input < eval->input_count && eval->inputs[input].scalar->op != SpvOpTypeFloat);
    return get_bits(eval, input, lane);
}

int64_t get_signed(Evaluation *eval, uint32_t input, uint32_t lane)
{
    uint64_t bits = get_unsigned(eval, input, lane);
    return eval->refused ? 0 : sign_extend(bits, eval->inputs[input].width);
}

/* Where denormals are flushed, it is left to the device at which step that happens. */
static bool require_ordinary_float(Evaluation *eval, const Lanes *lanes, uint64_t bits)
{
    int index = float_rules_index(lanes->scalar);
    return require(eval, index >= 0 && (!float_is_denormal(lanes->width, bits) || eval->rules->keeps_denormals[index]));
}

double get_float(Evaluation *eval, uint32_t input, uint32_t lane)
{
    uint64_t bits = get_bits(eval, input, lane);
    if (eval->refused || !require_ordinary_float(eval, &eval->inputs[input], bits))
        return 1;
    return float_decode(eval->inputs[input].width, bits);
}

void set_integer(Evaluation *eval, uint32_t lane, uint64_t bits)
{
    require(eval, eval->result.scalar->op != SpvOpTypeFloat);
    eval->result.bits[lane] = bits & low_bits(eval->result.width);
}

void set_float_bits(Evaluation *eval, uint32_t lane, uint64_t bits)
{
    if (require_ordinary_float(eval, &eval->result, bits))
        require(eval, !isnan(float_decode(eval->result.width, bits)));
    eval->result.bits[lane] = bits;
}

void set_float(Evaluation *eval, uint32_t lane, double value)
{
    set_float_bits(eval, lane, float_encode(eval->result.width, value, SpvFPRoundingModeRTE));
}

bool rounds_to_nearest(Evaluation *eval, const Inst *scalar_type)
{
    int index = float_rules_index(scalar_type);
    return index >= 0 && eval->rules->rounds_to_nearest[index];
}

double rounded(Evaluation *eval, double value)
{
    const Lanes *model = &eval->inputs[0];
    uint64_t bits = float_encode(model->width, value, SpvFPRoundingModeRTE);
    require(eval, rounds_to_nearest(eval, model->scalar));
    require(eval, !eval->origin || !find_decoration(eval->origin, SpvDecorationFPRoundingMode));
    require_ordinary_float(eval, model, bits);
    return float_decode(model->width, bits);
}

void require_leeway(Evaluation *eval)
{
    const FloatRules *rules = eval->rules;
    int index = float_rules_index(eval->inputs[0].scalar);
    if (index < 0)
        index = float_rules_index(eval->result.scalar);
    if (!require(eval, index >= 0))
        return;
    uint32_t freedoms = eval->origin ? float_freedoms(rules, eval->origin) : rules->freedoms[index];
    require(eval, freedoms & (FLOAT_CONTRACT | FLOAT_REASSOCIATE));
}

double sum_of_products(Evaluation *eval, uint32_t count, uint32_t left, uint32_t left_stride, uint32_t right)
{
    require_leeway(eval);
    double sum = -0.0;
    for (uint32_t i = 0; i < count; i++) {
        double product = rounded(eval, get_float(eval, 0, left + i * left_stride) * get_float(eval, 1, right + i));
        sum = rounded(eval, sum + product);
    }
    return sum;
}

double round_half_to_even(double value)
{
    return fabs(value - trunc(value)) == 0.5 ? 2 * exact_round(value / 2) : exact_round(value);
}
