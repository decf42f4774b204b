/* Turns away what is not constant, and hands the rest to composite.c or, as lanes of bits, to the evaluators. */
#include "opt/fold/constant.h"

#include "opt/fold/evaluation.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Lower components hold lower bits. Widths are whole bytes, except for booleans, which have no bits to cast. */
static void cast_bits(Evaluation *eval)
{
    const Lanes *from = &eval->inputs[0];
    Lanes *to = &eval->result;
    if (!require(eval, from->width > 1 && to->width > 1 && from->width * from->count == to->width * to->count))
        return;
    for (uint32_t lane = 0; lane < to->count; lane++)
        to->bits[lane] = 0;
    for (uint32_t bit = 0; bit < to->width * to->count; bit += 8)
        to->bits[bit / to->width] |= (from->bits[bit / from->width] >> bit % from->width & 0xff) << bit % to->width;
}

static void transpose(Evaluation *eval)
{
    Lanes *to = &eval->result;
    for (uint32_t lane = 0; lane < to->count; lane++)
        to->bits[lane] = get_bits(eval, 0, lane % to->rows * eval->inputs[0].rows + lane / to->rows);
}

static Inst *evaluate(Evaluation *eval, bool is_glsl, Inst *type)
{
    if (!lanes_of_type(&eval->result, type))
        return NULL;
    bool casts = is_glsl ? eval->op == GLSLstd450PackDouble2x32 || eval->op == GLSLstd450UnpackDouble2x32
                         : eval->op == SpvOpBitcast;
    if (casts)
        cast_bits(eval);
    else if (!is_glsl && eval->op == SpvOpTranspose)
        transpose(eval);
    else
        require(eval, is_glsl ? evaluate_glsl(eval) : evaluate_integer(eval) || evaluate_float(eval));
    return eval->refused ? NULL : lanes_to_constant(eval->pass->module, &eval->result, type);
}

/* A sum and its carry, the halves of a product, or the two parts of a float. */
static Inst *evaluate_pair(Evaluation *eval, bool is_glsl, Inst *type)
{
    Arg members[2];
    if (type->count != COUNT_OF(members))
        return NULL;
    for (eval->member = 0; eval->member < COUNT_OF(members); eval->member++) {
        members[eval->member] = ID(evaluate(eval, is_glsl, arg(type, eval->member)));
        if (!members[eval->member].def)
            return NULL;
    }
    return intern(eval->pass->module, SpvOpConstantComposite, type, (Args){members, COUNT_OF(members)});
}

static Inst *compute(Evaluation *eval, bool is_glsl, Inst *type, Args inputs)
{
    if (inputs.count > MOST_INPUTS)
        return NULL;
    for (eval->input_count = 0; eval->input_count < inputs.count; eval->input_count++) {
        const Inst *input = inputs.items[eval->input_count].def;
        if (!input || !lanes_of_constant(eval->pass->module, &eval->inputs[eval->input_count], input))
            return NULL;
    }
    return type->op == SpvOpTypeStruct ? evaluate_pair(eval, is_glsl, type) : evaluate(eval, is_glsl, type);
}

static bool all_constant(Args args)
{
    for (uint32_t i = 0; i < args.count; i++) {
        if (args.items[i].def && !is_constant(args.items[i].def))
            return false;
    }
    return args.count && args.items[0].def;
}

Inst *fold_constant(Pass *pass, const FloatRules *rules, uint32_t op, Inst *type, Args args, const Inst *origin)
{
    bool is_glsl = op == SpvOpExtInst && args.count > 2 && args.items[0].def->set == SET_GLSL;
    Args inputs = is_glsl ? (Args){args.items + 2, args.count - 2} : args;
    if (!all_constant(inputs) || !type)
        return NULL;
    Inst *result = NULL;
    if (fold_rearrangement(pass, op, type, args, &result))
        return result;
    Evaluation eval = {.pass = pass, .origin = origin, .rules = rules, .op = is_glsl ? args.items[1].literal : op};
    return compute(&eval, is_glsl, type, inputs);
}
