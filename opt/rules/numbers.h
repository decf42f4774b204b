/* Scalar and vector constants as the numbers that rules speak of. */
#ifndef OPT_RULES_NUMBERS_H
#define OPT_RULES_NUMBERS_H

#include "opt/context/pass.h"

enum {
    MOST_LANES = 16,
};

/* Whether this is a boolean, an integer or an IEEE float of a usual width, or a vector of a usual length of them. The
 * functions below take such types. */
bool is_number_type(Inst *type);

/* `number` must be exact in the type. */
Inst *constant_number(Module *module, Inst *type, float number);

/* Whether `value` is a constant with `number` in every component. A float's zero may have either sign. */
bool is_number(const Inst *value, float number);

/* Whether each component of a float constant is zero, or has a binary exponent from `lowest` to `highest`. */
bool exponents_within(const Inst *constant, int lowest, int highest);

/* One component of a float constant, of which a scalar has any number. */
double float_lane(const Inst *constant, uint32_t lane);

/* Whether 16 bits hold each component of a float constant exactly. */
bool fits_half(const Inst *constant);

/* Whether no component of a float constant has a bit set in its fraction. */
bool has_empty_fractions(const Inst *constant);

#endif
