/* Follows Coherent and Volatile from where they are declared to the pointers and images through which code reaches
 * that memory. Where a parameter or a phi can be either, it has the qualifier. */
#ifndef OPT_ANALYSIS_QUALIFIERS_H
#define OPT_ANALYSIS_QUALIFIERS_H

#include "opt/context/pass.h"

enum {
    QUALIFIER_COHERENT = 1 << 0,
    QUALIFIER_VOLATILE = 1 << 1,
};

/* All zeroes, with an arena, is empty. */
typedef struct Qualifiers {
    Arena *arena;
    IdNumbers known;
    Insts pending;
} Qualifiers;

/* Gives the QUALIFIER_ bits to a pointer or an image, and to all that is derived from it. */
void qualifiers_add(Qualifiers *qualifiers, Inst *value, uint32_t bits);

/* Adds what the module's decorations say. */
void qualifiers_add_declared(Qualifiers *qualifiers, Module *module);

/* The QUALIFIER_ bits that reached a pointer or an image. */
uint32_t qualifiers_of(const Qualifiers *qualifiers, const Inst *value);

#endif
