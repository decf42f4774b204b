/* The rules of the simplify pass, and the edits that they are made of.
 *
 * A rule never adds instructions overall. One that removes none must move its instruction toward a form that no rule
 * leads back from, or the pass would not end. */
#ifndef OPT_RULES_RULE_H
#define OPT_RULES_RULE_H

#include "opt/fold/float_rules.h"

#include <spirv/unified1/GLSL.std.450.h>

/* Rules are found by key: an opcode, or a GLSL.std.450 instruction. */
enum {
    FIRST_GLSL_KEY = SpvOpCopyLogical + 1,
    KEY_COUNT = FIRST_GLSL_KEY + GLSLstd450Count,
};

#define GLSL_KEY(name) (FIRST_GLSL_KEY + GLSLstd450##name)

/* OpNop for an instruction that no rule can name. */
static inline uint32_t rule_key(const Inst *inst)
{
    if (inst->op != SpvOpExtInst)
        return inst->op < FIRST_GLSL_KEY ? inst->op : SpvOpNop;
    bool is_glsl = arg(inst, 0)->set == SET_GLSL && literal(inst, 1) < GLSLstd450Count;
    return is_glsl ? FIRST_GLSL_KEY + literal(inst, 1) : SpvOpNop;
}

/* Whether the first two values may trade places. */
static inline bool is_commutative(uint32_t key)
{
    if (key < FIRST_GLSL_KEY)
        return opcode_traits(key) & TRAIT_COMMUTATIVE;
    return (key >= GLSL_KEY(FMin) && key <= GLSL_KEY(SMax)) || key == GLSL_KEY(NMin) || key == GLSL_KEY(NMax);
}

/* Where the values among an instruction's operands start. */
static inline uint32_t first_value(const Inst *inst)
{
    return inst->op == SpvOpExtInst ? 2 : 0;
}

typedef struct Simplifier {
    Pass *pass;
    Module *module;
    FloatRules floats;
    Insts sweep;       /* the instructions that are due, in order, and then the postponed ones */
    Insts pending;     /* those to look at again before the sweep goes on */
    Insts unused;      /* those to erase before that; what waits in the other two is INST_QUEUED */
    bool can_postpone; /* true until the sweep reaches the postponed instructions */
    ArgVec args;       /* room for one rule to gather operands in */
} Simplifier;

typedef struct Term Term;

/* Either an identity, written with the terms of pattern.h, or a function for the instructions with one key. */
typedef struct Rule {
    const Term *from;
    const Term *to;
    const Term *when; /* a condition on the constants of `from`, which must hold in every component */
    uint32_t needs;   /* the FLOAT_ freedoms of every instruction in `from`, and the flags below */
    uint32_t key;
    bool for_users; /* the function is for any instruction that may have an operand with the key */
    bool (*rewrite)(Simplifier *simplifier, Inst *inst); /* returns whether it is done with `inst` for now */
} Rule;

enum {
    IF_SMALLER = 1 << 8,      /* the new form is no better in itself, so an instruction must go away */
    IF_POWER_OF_TWO = 1 << 9, /* the rewrite is exact only if L is one */
};

#define REWRITE(opcode, function)                                                                                      \
    {                                                                                                                  \
        .key = (opcode), .rewrite = (function)                                                                         \
    }
#define REWRITE_USER(opcode, function)                                                                                 \
    {                                                                                                                  \
        .key = (opcode), .for_users = true, .rewrite = (function)                                                      \
    }

/* Each table ends with an empty rule. For one key they are tried in this order. */
extern const Rule value_rules[];
extern const Rule composite_rules[];
extern const Rule vector_rules[];
extern const Rule matrix_rules[];
extern const Rule memory_rules[];
extern const Rule image_rules[];
extern const Rule integer_rules[];
extern const Rule logic_rules[];
extern const Rule float_arithmetic_rules[];
extern const Rule glsl_rules[];
extern const Rule componentwise_rules[];

/* These two call pass_step(), and return what it said. */
bool replace_with_value(Simplifier *simplifier, Inst *old, Inst *value);
bool replace_with_new(Simplifier *simplifier, Inst *old, uint32_t op, Args args);

/* For a rewrite of several edits, which calls pass_step() itself. A helper is an instruction before `old` that its
 * replacement will use. */
Inst *add_helper(Simplifier *simplifier, Inst *old, uint32_t op, Inst *type, Args args);
void commit_value(Simplifier *simplifier, Inst *old, Inst *value);
Inst *commit_new(Simplifier *simplifier, Inst *old, uint32_t op, Args args);

/* Has the rules tried on an instruction that is new, or that was changed by other means. */
void look_at(Simplifier *simplifier, Inst *inst);
void look_again(Simplifier *simplifier, Inst *inst);

/* To be called when `value` has lost a use. */
void release(Simplifier *simplifier, Inst *value);

/* Lets the rest of the function go first, unless it has already. Returns whether it will. */
bool postpone(Simplifier *simplifier, Inst *inst);

/* Replaces `inst` if its operands are constants, and returns whether it did. */
bool replace_with_folded(Simplifier *simplifier, Inst *inst);

/* Erases what the last rewrite left unused. */
void erase_unused(Simplifier *simplifier);

/* The operands of `inst`, in the simplifier's `args`. */
Args gather_operands(Simplifier *simplifier, const Inst *inst);

/* Whether the instruction has no decoration that changes its meaning, such as a rounding mode. */
bool has_plain_meaning(const Inst *inst);

static inline bool is_relaxed(const Inst *inst)
{
    return inst->decorations && find_decoration(inst, SpvDecorationRelaxedPrecision);
}

enum {
    SMALL_SET_SIZE = 32,
};

typedef struct SmallSet {
    uint32_t count;
    const Inst *items[SMALL_SET_SIZE];
} SmallSet;

bool set_has(const SmallSet *set, const Inst *inst);

/* What does not fit is left out. */
void set_add(SmallSet *set, const Inst *inst);
void set_add_all(SmallSet *set, const SmallSet *more);

/* Finds the instructions that go away with `root`, itself included, if its replacement uses only `kept`. Returns their
 * number, or 0 if one that holds a variable would be lost, which no saving of this kind is worth. */
uint32_t find_freed(const Inst *root, const SmallSet *kept, SmallSet *freed);

#endif
