/* Comparisons and differences of integers whose divergent terms cancel, as in a loop from `first + lane` to
 * `last + lane`. Each side is written as a sum of terms. Sums are taken not to wrap. */
#include "opt/lints/expressions.h"
#include "opt/lints/uniformity.h"
#include "spirv/ir/types.h"

enum {
    MOST_TERMS = 32,
};

typedef struct Term {
    Inst *value;
    uint64_t factor;
    bool is_steps; /* it stands for the steps that the counter `value` has taken */
} Term;

typedef struct Sum {
    Term terms[MOST_TERMS];
    uint32_t count;
} Sum;

static bool is_difference(const Inst *inst)
{
    return inst->op == SpvOpISub || (inst->op >= SpvOpIEqual && inst->op <= SpvOpSLessThanEqual);
}

static void add_term(Sum *sum, Inst *value, uint64_t factor)
{
    sum->terms[sum->count++] = (Term){value, factor, false};
}

/* Replaces the term with its parts, at the end of the sum, if it has any. */
static void open_term(const Linter *linter, Sum *sum, Term *term)
{
    Inst *value = term->value = source_of(linter, term->value);
    Inst *start = start_of_counter(linter, value);
    uint64_t bits = 0;
    if (start) {
        add_term(sum, start, term->factor);
        term->is_steps = true;
        return;
    }
    if (value->op == SpvOpIAdd || value->op == SpvOpISub) {
        add_term(sum, arg(value, 0), term->factor);
        add_term(sum, arg(value, 1), value->op == SpvOpIAdd ? term->factor : -term->factor);
    } else if (value->op == SpvOpIMul && constant_bits(arg(value, 0), &bits)) {
        add_term(sum, arg(value, 1), term->factor * bits);
    } else if (value->op == SpvOpIMul && constant_bits(arg(value, 1), &bits)) {
        add_term(sum, arg(value, 0), term->factor * bits);
    } else if (value->op == SpvOpBitcast && arg(value, 0)->type && arg(value, 0)->type->op == SpvOpTypeInt) {
        add_term(sum, arg(value, 0), term->factor);
    } else {
        return;
    }
    term->factor = 0;
}

/* Returns whether any were alike. */
static bool merge_terms(const Linter *linter, Sum *sum)
{
    bool merged = false;
    for (Term *term = sum->terms; term != sum->terms + sum->count; term++) {
        for (Term *other = sum->terms; other != term && term->factor && !term->is_steps; other++) {
            if (other->factor && !other->is_steps && same_value(linter, other->value, term->value)) {
                other->factor += term->factor;
                term->factor = 0;
                merged |= term->value->block != NULL;
            }
        }
    }
    return merged;
}

static Node *steps_at(Uniformity *analysis, Inst *counter, Block *user)
{
    Node *node = counter->op == SpvOpPhi ? node_for(analysis, NODE_VALUE, counter, NULL, STEPS)
                                         : node_for(analysis, NODE_READ, counter, arg(counter, 0), STEPS);
    return seen_from(analysis, node, counter->block, user);
}

bool expand_difference(Uniformity *analysis, Node *node)
{
    const Inst *inst = node->inst;
    if (!is_difference(inst) || !arg(inst, 0)->type || arg(inst, 0)->type->op != SpvOpTypeInt)
        return false;
    Sum sum = {{{arg(inst, 0), 1, false}, {arg(inst, 1), UINT64_MAX, false}}, 2};
    for (uint32_t i = 0; i < sum.count && sum.count + 2 <= MOST_TERMS; i++)
        open_term(analysis->linter, &sum, &sum.terms[i]);
    if (!merge_terms(analysis->linter, &sum))
        return false;
    for (const Term *term = sum.terms; term != sum.terms + sum.count; term++) {
        if (term->factor)
            depend(analysis, node,
                   term->is_steps ? steps_at(analysis, term->value, inst->block)
                                  : value_at(analysis, term->value, WHOLE, inst->block));
    }
    return true;
}
