/* Does RelaxedPrecision arithmetic on 32-bit floats in 16 bits. A value is narrowed once, where it is defined, and
 * widened again for the users that stay at 32 bits. What only moves or compares values follows its operands, so that it
 * adds no conversion.
 *
 * Left alone: variables, images and derivatives, what the source calls `precise`, and an operation on a constant that
 * 16 bits cannot hold, such as the 1e-8 that guards a division. */
#include "opt/analysis/precision.h"
#include "opt/edit/conversions.h"
#include "opt/fold/float_format.h"

#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>

enum {
    HALF = 16,
    SINGLE = 32,
};

typedef enum Role {
    ROLE_NONE,
    ROLE_ARITHMETIC,
    ROLE_MOVE,
} Role;

typedef struct Narrower {
    Pass *pass;
    IdMap halves;      /* for a 32-bit value, the same in 16 bits */
    IdNumbers is_wide; /* marks the 32-bit values that were widened from those */
    Insts widened;
    Insts phis; /* the new ones, whose operands have 32 bits until every block is done */
} Narrower;

static bool between(uint32_t number, uint32_t first, uint32_t last)
{
    return number >= first && number <= last;
}

static bool is_glsl_arithmetic(uint32_t number)
{
    return between(number, GLSLstd450Round, GLSLstd450InverseSqrt) || between(number, GLSLstd450FMin, GLSLstd450Fma) ||
           between(number, GLSLstd450Length, GLSLstd450Refract) || between(number, GLSLstd450NMin, GLSLstd450NClamp);
}

static Role role_of(const Inst *inst)
{
    switch (inst->op) {
    case SpvOpExtInst:
        return is_extended(inst, SET_GLSL) && is_glsl_arithmetic(literal(inst, 1)) ? ROLE_ARITHMETIC : ROLE_NONE;
    case SpvOpPhi:
        return ROLE_ARITHMETIC;
    case SpvOpSelect:
        return ROLE_MOVE;
    default:
        if (between(inst->op, SpvOpFNegate, SpvOpDot))
            return ROLE_ARITHMETIC;
        return between(inst->op, SpvOpVectorExtractDynamic, SpvOpTranspose) || is_float_comparison(inst) ? ROLE_MOVE
                                                                                                         : ROLE_NONE;
    }
}

static bool is_single_value(const Inst *value)
{
    return value && value->type && is_single_precision(value->type);
}

static Inst *type_with_width(Module *module, Inst *type, uint32_t width)
{
    Inst *column = type->op == SpvOpTypeMatrix ? arg(type, 0) : type;
    Inst *result = intern(module, SpvOpTypeFloat, NULL, ARGS(LITERAL(width)));
    if (column->op == SpvOpTypeVector)
        result = type_vector(module, result, part_count(column));
    return column == type ? result : intern(module, SpvOpTypeMatrix, NULL, ARGS(ID(result), LITERAL(part_count(type))));
}

/* NULL if a number in it would become infinite, or so small that a device may flush it to zero. */
static Inst *half_constant(Pass *pass, const Inst *constant) // NOLINT(misc-no-recursion): a matrix is two levels deep
{
    Module *module = pass->module;
    Inst *type = type_with_width(module, constant->type, HALF);
    uint64_t bits;
    if (constant->op == SpvOpUndef || constant->op == SpvOpConstantNull)
        return constant->op == SpvOpUndef ? constant_undef(module, type) : constant_zero(module, type);
    if (constant_bits(constant, &bits)) {
        double value = float_decode(SINGLE, bits);
        bits = float_encode(HALF, value, SpvFPRoundingModeRTE);
        double rounded = float_decode(HALF, bits);
        bool is_lost = (isinf(rounded) && !isinf(value)) || (rounded == 0 && value != 0);
        return is_lost || float_is_denormal(HALF, bits) ? NULL : constant_scalar(module, type, bits);
    }
    ArgVec parts = {0};
    for_each_operand(operand, constant) {
        Inst *part = half_constant(pass, operand->def);
        if (!part)
            return NULL;
        vec_push(pass->scratch, parts, ID(part));
    }
    return intern(module, SpvOpConstantComposite, type, ARGS_OF(parts));
}

/* Makes an instruction after `*last` if there is one, and otherwise before `position`. */
static Inst *emit(Pass *pass, Inst **last, Inst *position, uint32_t op, Inst *type, Args args)
{
    *last = *last ? edit_insert_after(pass, *last, op, type, args) : edit_insert(pass, position, op, type, args);
    return *last;
}

/* Converts just after the definition. For a spec constant, that is the start of the function. */
static Inst *convert(Pass *pass, Inst *value, uint32_t width, const Function *function)
{
    Inst *type = type_with_width(pass->module, value->type, width);
    bool is_in_body = value->block && value->op != SpvOpPhi && value->op != SpvOpFunctionParameter;
    Inst *last = is_in_body ? value : NULL;
    Inst *position = (value->block ? value->block : entry_block(function))->body.first;
    if (type->op != SpvOpTypeMatrix)
        return emit(pass, &last, position, SpvOpFConvert, type, ARGS(ID(value)));
    ArgVec columns = {0};
    for (uint32_t i = 0; i < part_count(type); i++) {
        Inst *column =
            emit(pass, &last, position, SpvOpCompositeExtract, arg(value->type, 0), ARGS(ID(value), LITERAL(i)));
        vec_push(pass->scratch, columns,
                 ID(emit(pass, &last, position, SpvOpFConvert, arg(type, 0), ARGS(ID(column)))));
    }
    return emit(pass, &last, position, SpvOpCompositeConstruct, type, ARGS_OF(columns));
}

static Inst *half_of(Narrower *narrower, Inst *value, const Function *function)
{
    Pass *pass = narrower->pass;
    if (value->flags & INST_PLAIN)
        return half_constant(pass, value);
    Inst *half = map_get(&narrower->halves, value);
    if (!half || half->block->function != function) {
        half = convert(pass, value, HALF, function);
        map_set(pass->scratch, &narrower->halves, value, half);
    }
    return half;
}

static bool should_narrow(const Narrower *narrower, const Inst *inst)
{
    Role role = role_of(inst);
    if (role == ROLE_NONE || is_precise(inst) || !is_single_value(is_float_comparison(inst) ? arg(inst, 0) : inst))
        return false;
    bool any_is_half = false;
    bool all_are_half = true;
    for (uint32_t i = inst->op == SpvOpExtInst ? 2 : 0; i < inst->count; i++) {
        const Inst *operand = arg(inst, i);
        if (is_single_value(operand)) {
            if (operand->flags & INST_PLAIN && !half_constant(narrower->pass, operand))
                return false;
            any_is_half |= number_get(&narrower->is_wide, operand) != 0;
            all_are_half &= number_get(&narrower->is_wide, operand) != 0;
        } else if (operand && (!operand->type || (component_type(operand->type)->op != SpvOpTypeInt &&
                                                  component_type(operand->type)->op != SpvOpTypeBool))) {
            return false;
        }
    }
    bool is_relaxed = find_decoration(inst, SpvDecorationRelaxedPrecision);
    /* A move of halves alone loses nothing, so it needs no leave. */
    return role == ROLE_ARITHMETIC ? is_relaxed : any_is_half && (is_relaxed || all_are_half);
}

static bool is_relaxed_precision(const Inst *decoration)
{
    return decoration_kind(decoration) == SpvDecorationRelaxedPrecision;
}

static Inst *make_half(Narrower *narrower, Inst *inst)
{
    Pass *pass = narrower->pass;
    Inst *type = is_float_comparison(inst) ? inst->type : type_with_width(pass->module, inst->type, HALF);
    if (inst->op == SpvOpPhi) {
        Inst *phi = edit_add_phi(pass, inst->block, type);
        for (uint32_t i = 0; i < inst->count; i++)
            edit_set_operand(pass, &phi->operands[i], arg(inst, i));
        vec_push(pass->scratch, narrower->phis, phi);
        return phi;
    }
    const Function *function = inst->block->function;
    ArgVec args = {0};
    for_each_operand(operand, inst) {
        Arg half =
            is_single_value(operand->def) ? ID(half_of(narrower, operand->def, function)) : operand_as_arg(operand);
        vec_push(pass->scratch, args, half);
    }
    return edit_insert(pass, inst, inst->op, type, ARGS_OF(args));
}

static void narrow(Narrower *narrower, Inst *inst)
{
    Pass *pass = narrower->pass;
    Inst *half = make_half(narrower, inst);
    edit_decorate_like(pass, half, inst);
    edit_remove_decorations(pass, half, is_relaxed_precision);
    if (is_float_comparison(inst)) {
        edit_replace(pass, inst, half);
        return;
    }
    Inst *wide = convert(pass, half, SINGLE, inst->block->function);
    map_set(pass->scratch, &narrower->halves, wide, half);
    number_set(pass->scratch, &narrower->is_wide, wide, true);
    vec_push(pass->scratch, narrower->widened, wide);
    edit_replace(pass, inst, wide);
}

static void narrow_list(Narrower *narrower, InstList list)
{
    for_each_in_list(inst, list) {
        if (should_narrow(narrower, inst) && pass_step(narrower->pass))
            narrow(narrower, inst);
    }
}

static void finish_phi(Narrower *narrower, Inst *phi)
{
    for_each_operand(operand, phi)
        edit_set_operand(narrower->pass, operand, half_of(narrower, operand->def, phi->block->function));
}

static void run(Pass *pass)
{
    Narrower narrower = {.pass = pass};
    for_each_defined_function(function, pass->module) {
        cfg_analyze(function);
        for_each_block(block, function) {
            narrow_list(&narrower, block->phis);
            narrow_list(&narrower, block->body);
        }
        for_each(Inst, phi, narrower.phis)
            finish_phi(&narrower, phi);
        narrower.phis.count = 0;
    }
    for_each(Inst, wide, narrower.widened)
        edit_erase_if_unused(pass, wide);
    if (narrower.widened.count)
        edit_add_capability(pass, SpvCapabilityFloat16);
}

const PassInfo pass_convert_relaxed_to_half = {
    .name = "convert-relaxed-to-half",
    .summary = "Do RelaxedPrecision float arithmetic in 16 bits",
    .run = run,
    .is_essential = true,
};
