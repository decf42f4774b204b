/* Identities between expressions. One holds for every width, and for vectors component by component. Commutative
 * operands match in either order. In a result, an operation on constants alone is folded, or else the rule does not
 * apply. terms.h has the notation. */
#ifndef OPT_RULES_PATTERN_H
#define OPT_RULES_PATTERN_H

#include "opt/rules/rule.h"

enum {
    MOST_TERM_OPERANDS = 3,
};

/* What the letters of a pattern are bound to. */
enum {
    SLOT_X,
    SLOT_Y,
    SLOT_Z,
    SLOT_J,
    SLOT_K,
    SLOT_L,
    PATTERN_SLOTS,
};

typedef enum TermKind {
    TERM_OPERATION,
    TERM_VALUE,    /* anything, and the same thing wherever its slot appears */
    TERM_CONSTANT, /* likewise, any known constant */
    TERM_NUMBER,   /* a constant with this number in every component; 0 stands for a float's -0 too */
    TERM_WIDTH,    /* only in conditions and results: the number of bits in a component of the matched instruction */
} TermKind;

struct Term {
    uint8_t kind;
    uint8_t slot;
    uint16_t key;
    float number;
    const Term *operands[MOST_TERM_OPERANDS];
};

/* `inst` has the key of the rule's pattern. Returns whether it was rewritten. */
bool apply_identity(Simplifier *simplifier, const Rule *rule, Inst *inst);

#endif
