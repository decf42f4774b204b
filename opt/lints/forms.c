#include "opt/lints/forms.h"

#include <stdlib.h>

static int64_t gcd(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return llabs(a);
}

/* Keeps each field within 31 bits, so that no product of two overflows. */
static Range make_range(int64_t base, int64_t stride, int64_t span)
{
    if (span >= ANY_SPAN || stride > INT32_MAX || base > INT32_MAX || base < -INT32_MAX)
        return (Range){0, 1, span < ANY_SPAN ? span : ANY_SPAN};
    return (Range){stride ? (base % stride + stride) % stride : base, stride, span};
}

/* Whether the invocations are all below `limit`, or all at least that. */
static bool keeps_to_one_side(Range range, int64_t limit)
{
    range = make_range(range.base - limit, range.stride, range.span);
    return range.stride ? range.base + range.span < range.stride : range.base >= 0 || range.base + range.span < 0;
}

static uint64_t scramble(uint64_t bits)
{
    bits = ((bits ^ bits >> 31) + 1) * 0x9e3779b97f4a7c15U;
    return bits ^ bits >> 31;
}

static Form make_form(uint64_t first, uint64_t second, Range range, bool varies)
{
    bool is_uniform = first == second || !range.span;
    if (first == second && range.span)
        range = (Range){0, 1, 0};
    uint64_t draws = scramble(first);
    uint64_t both = is_uniform && !varies ? 0 : UINT64_MAX;
    return (Form){{first, is_uniform ? first : second}, range, {~draws | both, draws | both}, varies};
}

static Form make_opaque(uint64_t first, uint64_t second, bool varies)
{
    return make_form(scramble(first), scramble(second), (Range){0, 1, ANY_SPAN}, varies);
}

Form form_unknown(uint64_t name, bool diverges)
{
    return make_opaque(scramble(name), scramble(name) + diverges, false);
}

Form form_constant(int64_t value)
{
    return make_form((uint64_t)value, (uint64_t)value, make_range(value, 0, 0), false);
}

Form form_mix(Form a, Form b)
{
    return make_opaque(scramble(a.samples[0]) + b.samples[0], scramble(a.samples[1]) + b.samples[1],
                       a.varies || b.varies);
}

Form form_add(Form a, Form b)
{
    Range sum =
        make_range(a.range.base + b.range.base, gcd(a.range.stride, b.range.stride), a.range.span + b.range.span);
    return make_form(a.samples[0] + b.samples[0], a.samples[1] + b.samples[1], sum, a.varies || b.varies);
}

Form form_subtract(Form a, Form b)
{
    Range negated = make_range(-b.range.base - b.range.span, b.range.stride, b.range.span);
    return form_add(a, make_form(-b.samples[0], -b.samples[1], negated, b.varies));
}

Form form_multiply(Form a, Form b)
{
    Range x = a.range.span ? a.range : b.range;
    Range y = a.range.span ? b.range : a.range;
    bool is_bounded = !x.span || (x.span < ANY_SPAN && !y.span && !y.stride && y.base >= 0);
    int64_t stride = gcd(x.stride * gcd(y.stride, y.base), y.stride * x.base);
    return make_form(a.samples[0] * b.samples[0], a.samples[1] * b.samples[1],
                     make_range(x.base * y.base, stride, is_bounded ? x.span * y.base : ANY_SPAN),
                     a.varies || b.varies);
}

/* A quotient steps only at multiples of the divisor. */
Form form_divide(Form a, Form b)
{
    Form quotient = form_mix(form_mix(form_unknown('/', false), a), b);
    Range x = a.range;
    int64_t divisor = b.range.span || b.range.stride ? 0 : b.range.base;
    int64_t grid = b.range.span ? 1 : gcd(x.stride, gcd(b.range.stride, b.range.base));
    if (divisor > 0 && grid == divisor && x.base >= 0 && x.span < ANY_SPAN)
        quotient.range = make_range(x.base / divisor, x.stride / divisor, (x.base % divisor + x.span) / divisor);
    else if (!b.range.span && keeps_to_one_side((Range){x.base, grid, x.span}, 0))
        quotient.range.span = 0;
    return make_form(quotient.samples[0], quotient.samples[1], quotient.range, quotient.varies);
}

Form form_remainder(Form a, Form b)
{
    Form rest = form_subtract(a, form_multiply(form_divide(a, b), b));
    if (!b.range.stride && !b.range.span && b.range.base > 0 && rest.range.span >= b.range.base)
        rest.range = (Range){0, 0, b.range.base - 1};
    return rest;
}

Form form_less(Form a, Form b, bool is_unsigned)
{
    Form difference = form_subtract(a, b);
    /* `lane - first < count` is written in order to wrap. */
    bool wraps = is_unsigned && ((!a.range.stride && !keeps_to_one_side(a.range, 0)) ||
                                 (!b.range.stride && !keeps_to_one_side(b.range, 0)));
    bool agree = !wraps && keeps_to_one_side(difference.range, 0);
    return make_opaque(difference.samples[0], difference.samples[!agree] + wraps, difference.varies);
}

Form form_equal(Form a, Form b)
{
    Form difference = form_subtract(a, b);
    bool agree = keeps_to_one_side(difference.range, 0) && keeps_to_one_side(difference.range, 1);
    uint64_t first = difference.samples[0];
    uint64_t second = difference.samples[!agree];
    return make_opaque(scramble(first) + scramble(-first), scramble(second) + scramble(-second), difference.varies);
}

Form form_not(Form a)
{
    return (Form){{~a.samples[0], ~a.samples[1]}, a.range, {a.can_be[true], a.can_be[false]}, a.varies};
}

Form form_and(Form a, Form b)
{
    Form both = form_mix(a, b);
    both.can_be[false] = a.can_be[false] | b.can_be[false];
    both.can_be[true] = a.can_be[true] & b.can_be[true];
    return both;
}

Form form_advance(Form a, Form step, Form weight, Range other)
{
    int64_t span = form_diverges(&weight) ? ANY_SPAN : a.range.span > other.span ? a.range.span : other.span;
    Range range = make_range(a.range.base, gcd(gcd(a.range.stride, other.stride), a.range.base - other.base), span);
    return make_form(a.samples[0] + weight.samples[0] * step.samples[0],
                     a.samples[1] + weight.samples[1] * step.samples[1], range,
                     a.varies || step.varies || weight.varies);
}

Form form_as_parameter(Form a)
{
    return make_form(a.samples[0], a.samples[1], a.range, false);
}
