/* One arithmetic instruction being computed, with its operands and result flattened into lanes of bits.
 *
 * Whatever stands in the way, be it an operand of the wrong type, an undefined case or a float mode, sets `refused` and
 * gives some harmless value. Formulas can therefore be written straight through, and are judged once at the end. */
#ifndef OPT_FOLD_EVALUATION_H
#define OPT_FOLD_EVALUATION_H

#include "opt/fold/float_rules.h"

enum {
    MOST_LANES = 16,
    MOST_INPUTS = 4,
};

/* A scalar, a vector, or a matrix column by column. */
typedef struct Lanes {
    Inst *scalar; /* the type of each lane */
    uint32_t width;
    uint32_t count;
    uint32_t rows;
    uint64_t bits[MOST_LANES];
} Lanes;

typedef struct Evaluation {
    const Pass *pass;
    const Inst *origin; /* may be NULL */
    const FloatRules *rules;
    uint32_t op;     /* the opcode, or the number of an extended instruction */
    uint32_t member; /* which half of a two-member result is wanted */
    uint32_t input_count;
    Lanes inputs[MOST_INPUTS];
    Lanes result;
    bool refused;
} Evaluation;

/* Each returns false if the instruction is not one of its own. */
bool evaluate_integer(Evaluation *eval);
bool evaluate_float(Evaluation *eval);
bool evaluate_glsl(Evaluation *eval);
bool evaluate_glsl_integer(Evaluation *eval);
bool evaluate_glsl_vector(Evaluation *eval);

/* Both return false for a type that does not fit in lanes. */
bool lanes_of_type(Lanes *lanes, Inst *type);
bool lanes_of_constant(Module *module, Lanes *lanes, const Inst *constant);

/* NULL if the module may only store this type, and not form constants of it. */
Inst *lanes_to_constant(Module *module, const Lanes *lanes, Inst *type);

/* Returns `condition`, and refuses unless it holds. */
static inline bool require(Evaluation *eval, bool condition)
{
    eval->refused |= !condition;
    return condition;
}

static inline uint64_t low_bits(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    return bits >> (width - 1) & 1 ? -(int64_t)(~bits & low_bits(width)) - 1 : (int64_t)(bits & low_bits(width));
}

/* One lane of one input. A scalar input serves for every lane. */
uint64_t get_bits(Evaluation *eval, uint32_t input, uint32_t lane);
uint64_t get_unsigned(Evaluation *eval, uint32_t input, uint32_t lane);
int64_t get_signed(Evaluation *eval, uint32_t input, uint32_t lane);
double get_float(Evaluation *eval, uint32_t input, uint32_t lane);

/* Keeps as many low bits as the result's integers or booleans have. */
void set_integer(Evaluation *eval, uint32_t lane, uint64_t bits);

/* Both refuse a NaN. The first is for a value that needs no more rounding. */
void set_float(Evaluation *eval, uint32_t lane, double value);
void set_float_bits(Evaluation *eval, uint32_t lane, uint64_t bits);

bool rounds_to_nearest(Evaluation *eval, const Inst *scalar_type);

/* One operation's result, in the precision of the first input. For the basic operations, going through a double gives
 * the same bits as computing in that precision. */
double rounded(Evaluation *eval, double value);

/* Refuses unless the result may differ in its last bits from what the device would compute. */
void require_leeway(Evaluation *eval);

/* The sum of products of `count` lanes of the first two inputs, starting at `left` and `right`. */
double sum_of_products(Evaluation *eval, uint32_t count, uint32_t left, uint32_t left_stride, uint32_t right);

double round_half_to_even(double value);

/* Every id in `args` must be a constant. Returns false if `op` does more than rearrange them. Otherwise `*result` is
 * the constant, or NULL if there is none. */
bool fold_rearrangement(Pass *pass, uint32_t op, Inst *type, Args args, Inst **result);

#endif
