/* What a module, and the user, allow to be done to its floating-point arithmetic. */
#ifndef OPT_FOLD_FLOAT_RULES_H
#define OPT_FOLD_FLOAT_RULES_H

#include "opt/context/pass.h"

enum {
    FLOAT_NO_NAN = 1 << 0,         /* NaN may be assumed not to occur */
    FLOAT_NO_INFINITY = 1 << 1,    /* likewise */
    FLOAT_NO_SIGNED_ZERO = 1 << 2, /* the sign of a zero does not matter */
    FLOAT_RECIPROCAL = 1 << 3,     /* a division may become a multiplication */
    FLOAT_CONTRACT = 1 << 4,       /* operations may be fused */
    FLOAT_REASSOCIATE = 1 << 5,    /* a sum or a product may be regrouped, and constants in it combined */
    FLOAT_TRANSFORM = 1 << 6,      /* any other identity of real numbers may be used, such as distribution */
    FLOAT_ALL_FREEDOMS = (1 << 7) - 1,
};

/* What holds for the whole module: its execution modes, Invariant outputs, Kernel rules and --strict-float. */
typedef struct FloatRules {
    uint8_t freedoms[3]; /* for 16, 32 and 64 bits */
    bool rounds_to_nearest[3];
    bool keeps_denormals[3]; /* false only if the module asks for them to be flushed */
    bool is_strict;          /* not even an instruction's own flags give it a freedom */
} FloatRules;

/* Walks the execution modes and the globals, so ask once for each pass. */
FloatRules float_rules(const Pass *pass);

/* The index in the arrays above for a float type, or -1 for any other type or encoding. */
int float_rules_index(const Inst *scalar_type);

/* The FLOAT_ bits that hold for one instruction, after its own decorations. */
uint32_t float_freedoms(const FloatRules *rules, const Inst *inst);

#endif
