/* A summary of an instruction's operands in one word, against which most patterns fail in one comparison. Each operand
 * has a field with its key, or that it is a constant, and whether it has a constant operand in turn. */
#ifndef OPT_RULES_OUTLINE_H
#define OPT_RULES_OUTLINE_H

#include "opt/rules/pattern.h"

enum {
    OUTLINE_FIELD_BITS = 16,
    OUTLINE_KEY = (1 << 12) - 1,
    OUTLINE_CONSTANT = OUTLINE_KEY, /* in place of a key */
    OUTLINE_USES_CONSTANT = 1 << 12,
};

typedef struct Outline {
    uint64_t fields;
    uint64_t swapped; /* with the first two exchanged, if the instruction is commutative */
} Outline;

/* What a pattern asks of an outline. All zeroes asks nothing. */
typedef struct OutlineTest {
    uint64_t mask;
    uint64_t fields;
} OutlineTest;

Outline outline_of(const Inst *inst);
OutlineTest outline_test_for(const Term *pattern);

static inline bool outline_passes(Outline outline, OutlineTest test)
{
    return (outline.fields & test.mask) == test.fields || (outline.swapped & test.mask) == test.fields;
}

static inline uint64_t in_each_field(uint64_t field)
{
    _Static_assert(MOST_TERM_OPERANDS == 3, "there is one field for each");
    return field | field << OUTLINE_FIELD_BITS | field << 2 * OUTLINE_FIELD_BITS;
}

/* A field that has the key becomes zero, and unless one is zero, taking 1 from each borrows nothing. */
static inline bool fields_have_key(uint64_t fields, uint32_t key)
{
    uint64_t differences = (fields & in_each_field(OUTLINE_KEY)) ^ in_each_field(key);
    return (differences - in_each_field(1)) & in_each_field(OUTLINE_KEY + 1);
}

static inline bool fields_have_constant(uint64_t fields)
{
    bool is_constant = fields_have_key(fields, OUTLINE_CONSTANT);
    bool uses_constant = fields & in_each_field(OUTLINE_USES_CONSTANT);
    return is_constant || uses_constant;
}

#endif
