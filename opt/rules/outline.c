#include "opt/rules/outline.h"

_Static_assert((int)KEY_COUNT < (int)OUTLINE_CONSTANT, "a field must hold any key");

static uint32_t end_of_values(const Inst *inst)
{
    uint32_t end = first_value(inst) + MOST_TERM_OPERANDS;
    return end < inst->count ? end : inst->count;
}

static uint64_t field_of(const Inst *value)
{
    if (!value)
        return 0;
    if (is_constant(value))
        return OUTLINE_CONSTANT;
    uint64_t field = rule_key(value);
    for (uint32_t i = first_value(value); i < end_of_values(value); i++)
        field |= arg(value, i) && is_constant(arg(value, i)) ? OUTLINE_USES_CONSTANT : 0;
    return field;
}

Outline outline_of(const Inst *inst)
{
    uint64_t fields = 0;
    for (uint32_t i = end_of_values(inst); i > first_value(inst); i--)
        fields = fields << OUTLINE_FIELD_BITS | field_of(arg(inst, i - 1));
    if (!is_commutative(rule_key(inst)))
        return (Outline){fields, fields};
    uint64_t difference = (uint16_t)(fields ^ fields >> OUTLINE_FIELD_BITS);
    return (Outline){fields, fields ^ difference ^ difference << OUTLINE_FIELD_BITS};
}

static bool is_constant_term(const Term *term)
{
    return term && (term->kind == TERM_CONSTANT || term->kind == TERM_NUMBER);
}

OutlineTest outline_test_for(const Term *pattern)
{
    OutlineTest test = {0};
    for (uint32_t i = 0; i < MOST_TERM_OPERANDS && pattern->operands[i]; i++) {
        const Term *term = pattern->operands[i];
        if (term->kind == TERM_VALUE)
            continue;
        uint64_t field = is_constant_term(term) ? OUTLINE_CONSTANT : term->key;
        for (uint32_t k = 0; k < MOST_TERM_OPERANDS; k++)
            field |= is_constant_term(term->operands[k]) ? OUTLINE_USES_CONSTANT : 0;
        test.fields |= field << i * OUTLINE_FIELD_BITS;
        test.mask |= (field | OUTLINE_KEY) << i * OUTLINE_FIELD_BITS;
    }
    return test;
}
