/* What is known of a value as the invocations of a group compute it. Operations on forms follow those on values.
 *
 * Equalities come from random interpretation (Gulwani and Necula, "Discovering Affine Equalities Using Random
 * Interpretation"): each unknown gets a random number in each of two invocations, and arithmetic is carried out on
 * those. Two expressions for one polynomial then agree however they are written. Integers are taken not to wrap. */
#ifndef OPT_LINTS_FORMS_H
#define OPT_LINTS_FORMS_H

#include <stdbool.h>
#include <stdint.h>

/* base + k * stride + offset, where the integer k is uniform and each invocation has its own offset in [0, span]. */
typedef struct Range {
    int64_t base;
    int64_t stride;
    int64_t span;
} Range;

#define ANY_SPAN INT32_MAX

typedef struct Form {
    uint64_t samples[2]; /* in the two invocations */
    Range range;
    uint64_t can_be[2]; /* false and true, in each of 64 random draws of the uniform conditions */
    bool varies;        /* within one call of its function */
} Form;

static inline bool form_diverges(const Form *form)
{
    return form->samples[0] != form->samples[1];
}

/* A value of which nothing is known but its name. */
Form form_unknown(uint64_t name, bool diverges);
Form form_constant(int64_t value);

/* The result of an operation that is not followed. Start from the operation's name, and mix in each operand. */
Form form_mix(Form a, Form b);

Form form_add(Form a, Form b);
Form form_subtract(Form a, Form b);
Form form_multiply(Form a, Form b);
Form form_divide(Form a, Form b);
Form form_remainder(Form a, Form b);
Form form_less(Form a, Form b, bool is_unsigned);
Form form_equal(Form a, Form b);
Form form_not(Form a);
Form form_and(Form a, Form b);

/* `a` plus `weight` times `step`: a value that is either `a` or in `other`, by a choice that is as uniform as `weight`.
 */
Form form_advance(Form a, Form step, Form weight, Range other);

/* The same value, seen from a call in which it does not vary. */
Form form_as_parameter(Form a);

#endif
